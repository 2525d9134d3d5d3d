"""Inline JavaScript, Perl, Ruby and PHP, read as tokens: calls by name, with plain arguments."""

from __future__ import annotations

from pathrule.runtime.planning.actions import UNKNOWN
from pathrule.runtime.shell.escapes import unescape
from pathrule.runtime.shell.inline.effects import by_name, content, open_file, perform
from pathrule.runtime.shell.limits import MAX_NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.shell.call import Call

_FUNCTIONS = {
    "javascript": {
        "read": "readFileSync readFile createReadStream",
        "write": "writeFileSync writeFile createWriteStream outputFileSync",
        "append": "appendFileSync appendFile",
        "open": "openSync",
        "change": "truncateSync",
        "delete": "unlinkSync unlink rmSync rm removeSync",
        "copy": "copyFileSync copyFile cpSync cp",
        "move": "renameSync rename",
        "link": "symlinkSync",
        "mkdir": "mkdirSync",
        "chdir": "chdir",
        "shell": "execSync",
        "run": "spawnSync spawn execFileSync execFile",
    },
    "perl": {
        "open": "open",
        "delete": "unlink rmtree remove_tree",
        "copy": "copy",
        "move": "rename move",
        "chdir": "chdir",
        "run": "system exec",
    },
    "ruby": {
        "read": "File.read File.readlines File.foreach IO.read IO.readlines",
        "write": "File.write File.binwrite IO.write",
        "open": "File.open File.new open",
        "delete": "File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.rm_r FileUtils.rm_rf",
        "copy": "FileUtils.cp FileUtils.cp_r",
        "move": "File.rename FileUtils.mv",
        "chdir": "Dir.chdir",
        "run": "system exec",
    },
    "php": {
        "read": "file_get_contents readfile file",
        "write": "file_put_contents",
        "open": "fopen",
        "delete": "unlink",
        "copy": "copy",
        "move": "rename",
        "chdir": "chdir",
        "shell": "system exec shell_exec passthru",
    },
}
_STRING = r"""'(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?|`(?:\\.|[^`\\])*+`?"""
_PATTERN = r"(?:\\.|[^/\\\n]){0,500}+/"
_REGEX = rf"\bs/{_PATTERN}{_PATTERN}|(?<=[(,=~])\s?/{_PATTERN}"
_TOKEN = rf"{_STRING}|{_REGEX}|(?:File|FileUtils|IO|Dir)\.\w+|\$?\w+|[=!+.]=|=>|\S|\n"
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_EXPRESSION_ENDS = (";", "\n", "or", "and", "|", "&", "do", "if", "unless")
_LONGEST_EXPRESSION = 200


def follow_script(call: Call, language: str, code: str) -> None:
    names = by_name(_FUNCTIONS[language])
    if not any(name in code for name in names) and (language == "javascript" or "`" not in code):
        return
    import re

    call.shell.scan.spend(0, len(code) * 4)
    comment = r"//[^\n]*|/\*.*?(?:\*/|$)" if language == "javascript" else r"(?<!\$)#[^\n]*"
    tokens = [token.strip(" ") for token in re.findall(f"{comment}|({_TOKEN})", code, re.S) if token]
    _Script(call, language, tokens).follow()


class _Script:
    def __init__(self, call: Call, language: str, tokens: list[str]) -> None:
        self.call = call
        self.language = language
        self.tokens = tokens
        self.variables: dict[str, str] = {}

    def follow(self) -> None:
        effects = by_name(_FUNCTIONS[self.language])
        for at, (token, following) in enumerate(zip(self.tokens, [*self.tokens[1:], ""], strict=False)):
            if following in ("=", "+=", ".="):
                values = self._arguments(at + 2) if following == "=" else []
                self.variables[token] = values[0] if values else UNKNOWN
            elif token in effects and (following == "(" or self.language in ("perl", "ruby")):
                self._perform(effects[token], self._arguments(at + 1 + (following == "(")))
            elif token[0] == "`" and self.language != "javascript":
                perform(self.call, "shell", self._string(token), "")

    def _perform(self, effect: str, values: list[str]) -> None:
        first, second, third = [*values, UNKNOWN, UNKNOWN, UNKNOWN][:3]
        if effect == "open":
            word, mode = (
                _perl_open(values[1:]) if self.language == "perl" else (first, second if values[1:] else "r")
            )
            if stream := open_file(self.call, word, mode):
                stream.write(lambda: UNKNOWN)
        elif effect == "run" and values[1:]:
            self.call.run(values)
        elif effect == "delete" and self.language == "perl":
            for word in values:
                self.call.delete(word)
        elif effect == "write" and values[2:] and "utf" not in third:
            self.call.write(first)  # The options may ask for appending.
        else:
            perform(self.call, "shell" if effect == "run" else effect, first, second)

    def _arguments(self, start: int) -> list[str]:
        self.call.shell.scan.spend(0.5)
        return self._values(self.tokens[start : start + _LONGEST_EXPRESSION], 0)

    def _values(self, tokens: list[str], nesting: int) -> list[str]:
        """The comma-separated values up to the end of the expression. A list gives one for each item."""
        values = []
        for item in _split(tokens, ",") if nesting < MAX_NESTING else []:
            if item[0] == "[":
                values += self._values(item[1:], nesting + 1)
            else:
                terms = _split(item, "." if self.language in ("perl", "php") else "+")
                values.append("".join(self._term(term, nesting) for term in terms))
        return values

    def _term(self, tokens: list[str], nesting: int) -> str:
        if len(tokens) == 1:
            (token,) = tokens
            return self._string(token) if token[0] in "'\"`" else self.variables.get(token, UNKNOWN)
        text = "".join(tokens)
        if text in ("process.cwd()", "Dir.pwd"):
            return self.call.cwd or UNKNOWN
        if tokens[:4] == ["fs", ".", "readFileSync", "("] and tokens.count("(") == 1 and tokens[-1] == ")":
            return content(self.call, "".join(self._values(tokens[4:], nesting + 1)[:1]))
        for prefix in ("path.join(", "path.resolve(", "File.join(", "require('path').join(", "join("):
            if text.startswith(prefix) and text.count("(") - text.count("cwd(") == prefix.count("("):
                size = next(n for n in range(len(tokens) + 1) if len("".join(tokens[:n])) >= len(prefix))
                return "/".join(self._values(tokens[size:], nesting + 1))
        return UNKNOWN

    def _string(self, token: str) -> str:
        import re

        quote, text = token[0], token[1:-1]
        if self.language == "javascript":
            mark = r"\$\{([^{}]*)\}" if quote == "`" else None
        elif quote == "'":
            return text.replace("\\'", "'")
        else:
            mark = r"#\{([^{}]*)\}" if self.language == "ruby" else r"([$@]\{?\w+\}?)"
        pieces = re.split(mark, text) if mark else [text]
        return "".join(
            self.variables.get(piece, UNKNOWN) if n % 2 else unescape(piece) for n, piece in enumerate(pieces)
        )


def _split(tokens: list[str], separator: str) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in _OPENERS) - (token in _CLOSERS)
        if token == "\n" and (depth or not groups[-1]):
            continue
        if depth < 0 or (depth == 0 and token in _EXPRESSION_ENDS):
            break
        if depth == 0 and token == separator:
            groups.append([])
        else:
            groups[-1].append(token)
    return [group for group in groups if group]


def _perl_open(values: list[str]) -> tuple[str, str]:
    """The file and the C mode of `open F, ">", name` or `open F, ">name"`."""
    written = "".join(values[:1]).strip()
    name = written.lstrip("+<>")
    mode = {">": "w", ">>": "a", "+<": "r+", "+>": "w", "<": "r", "": "r"}.get(
        written.removesuffix(name), UNKNOWN
    )
    return (values[1] if values[1:] else name.strip()), UNKNOWN if "|" in written else mode
