"""Inline JavaScript, Perl, Ruby and PHP, read as tokens: calls by name, with plain arguments."""

from __future__ import annotations

from pathrule.actions.escapes import unescape
from pathrule.actions.shell.inline.effects import by_name, content, open_file, perform
from pathrule.actions.shell.state import MAX_NESTING
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_FUNCTIONS = {
    "javascript": {
        "read": "readFileSync readFile createReadStream Bun.file",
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
        "shell": "execSync child_process.exec cp.exec",
        "settings": "loadEnvFile dotenv.config",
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
_STRING = r"""'(?>(?:\\.|[^'\\])*)'?|"(?>(?:\\.|[^"\\])*)"?|`(?>(?:\\.|[^`\\])*)`?"""
_PATTERN = r"(?>(?:\\.|[^/\\\n]){0,500})/"
_REGEX = rf"\bs/{_PATTERN}{_PATTERN}|(?<=[(,=~])\s?/{_PATTERN}"
_QUALIFIED = r"(?:File|FileUtils|IO|Dir)\.\w+|process\.(?:argv\[\d\]|cwd\(\))"
_REQUIRE = r"""require\(['"](?:node:)?(\w+)['"]\)"""
_TOKEN = rf"{_STRING}|{_REGEX}|{_QUALIFIED}|\$?\w+|[=!+.]=|=>|\S|\n"
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_EXPRESSION_ENDS = (";", "\n", "or", "and", "|", "&", "do", "if", "unless")
_LONGEST_EXPRESSION = 200
_MOST_PARAMETER_TOKENS = 20


def follow_script(call: SimpleCommand, language: str, code: str, arguments: list[str]) -> None:
    is_named = any(all(part in code for part in name.split(".")) for name in by_name(_FUNCTIONS[language]))
    if is_named or (language != "javascript" and "`" in code):
        variables = {f"process.argv[{n}]": word for n, word in enumerate(arguments, 1)}
        variables["process.cwd()"] = variables["Dir.pwd"] = "."
        _Script(call, language, code, variables).follow()


def _tokens(language: str, code: str) -> list[str]:
    """Split code into tokens. `require('path').join` becomes `path.join`."""
    import re

    comment = r"//[^\n]*|/\*.*?(?:\*/|$)" if language == "javascript" else r"(?<!\$)#[^\n]*"
    found = re.findall(rf"{comment}|{_REQUIRE}(?=\.)|({_TOKEN})", code, re.S)
    return [module or token.strip(" ") for module, token in found if module or token]


class _Script:
    def __init__(self, call: SimpleCommand, language: str, code: str, variables: dict[str, str]) -> None:
        call.shell.scan.spend(0, len(code) * 4)
        self.call = call
        self.language = language
        self.tokens = _tokens(language, code)
        self.variables = variables
        self.items: dict[str, list[str]] = {}
        """The values that the variable of a `for ... of` goes through."""

    def follow(self) -> None:
        effects = by_name(_FUNCTIONS[self.language])
        for at, (token, following) in enumerate(zip(self.tokens, [*self.tokens[1:], ""], strict=False)):
            effect = effects.get(token) or effects.get("".join(self.tokens[max(at - 2, 0) : at + 1]))
            if following in ("=", "+=", ".=", "=>", "of"):
                values = self._arguments(at + 2) if following in ("=", "of") else []
                self.variables[token] = values[0] if values and following == "=" else UNKNOWN
                self.items[token] = values if following == "of" else []
            elif effect and (following == "(" or self.language in ("perl", "ruby")):
                self._perform_each(effect, at + 1 + (following == "("))
            elif token[0] == "`" and self.language != "javascript":
                perform(self.call, "shell", self._string(token), "")
            elif token[0] == "`":
                for piece in token.split("${")[1:]:
                    inner = _Script(self.call, self.language, piece.partition("}")[0], self.variables)
                    inner.items = self.items
                    inner.follow()
            elif token == "(" and self.language == "javascript":
                self._forget_parameters(at)

    def _forget_parameters(self, start: int) -> None:
        """Make unknown the parameters of the function here: `function save(p)` or `(p, text) =>`."""
        ahead = self.tokens[start : start + _MOST_PARAMETER_TOKENS]
        end = ahead.index(")") if ")" in ahead else 0
        if "function" in self.tokens[max(start - 2, 0) : start] or ahead[end + 1 : end + 2] == ["=>"]:
            self.variables.update({name: UNKNOWN for name in ahead[1:end] if "(" not in ahead[1:end]})

    def _perform_each(self, effect: str, start: int) -> None:
        """Perform a call. Only a read is repeated for a loop's items, since a test may skip some writes."""
        first = self.tokens[start : start + 4]
        if effect == "settings":
            names = self._arguments(start + 3 if first[:3] == ["{", "path", ":"] else start)
            self.call.read(names[0] if names else ".env")
        elif effect == "read" and (items := self.items.get("".join(first[:1]))):
            for word in items:
                self.call.read(word)
        else:
            self._perform(effect, self._arguments(start))

    def _perform(self, effect: str, values: list[str]) -> None:
        first, second, third = [*values, UNKNOWN, UNKNOWN, UNKNOWN][:3]
        if effect == "open":
            word, mode = (
                _perl_open(values[1:]) if self.language == "perl" else (first, second if values[1:] else "r")
            )
            if stream := open_file(self.call, word, mode):
                stream.write(lambda: UNKNOWN)
        elif effect == "run" and values[1:] and " " not in first:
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
        if tokens[:4] == ["fs", ".", "readFileSync", "("] and tokens.count("(") == 1 and tokens[-1] == ")":
            return content(self.call, "".join(self._values(tokens[4:], nesting + 1)[:1]))
        for prefix in ("path.join(", "path.resolve(", "File.join(", "join("):
            if text.startswith(prefix) and tokens.count("(") == 1:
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
