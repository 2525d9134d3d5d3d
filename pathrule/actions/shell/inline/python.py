"""Inline Python, followed statement by statement without running it."""

from __future__ import annotations

import _ast as ast  # The public module takes 4 ms to load, and adds nothing that is needed here.
import warnings

from pathrule.actions.shell.inline.python_library import PythonLibrary
from pathrule.actions.shell.inline.python_values import (
    LibraryName,
    PythonPath,
    after_method,
    as_text,
    combine,
    compare,
    constant,
    is_known,
    mark_files_written,
    sliced,
)
from pathrule.actions.shell.state import MAX_ITEMS
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_DEEPEST_CALL = 4
_MOST_COMPREHENDED = 20


def follow_python(call: SimpleCommand, code: str, arguments: list[str]) -> None:
    call.shell.scan.spend(0, len(code))
    try:
        with warnings.catch_warnings(action="ignore"):
            module = compile(code, "inline", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, MemoryError):
        return
    assert isinstance(module, ast.Module)
    python = _Python(call, arguments)
    python.block(module.body)
    python.library.drop_unchanged_writes()


class _Python:
    """Follows Python's statements.

    Blocks and statements return how they leave, if they do: "continue", "break", "return" or "exit".
    """

    def __init__(self, call: SimpleCommand, arguments: list[str]) -> None:
        self.scan = call.shell.scan
        self.library = PythonLibrary(call)
        self.argv: list[object] = ["-", *arguments]
        self.variables: dict[str, object] = {"__name__": "__main__"}
        self.depth = 0
        self.before_loop: dict[str, object] | None = None
        """In a loop over several items, the variables as they were before it."""

    def block(self, statements: list[ast.stmt]) -> str:
        return next(filter(None, map(self.statement, statements)), "")

    def execute_uncertain(self, statements: list[ast.stmt], *, tested: bool = False) -> None:
        """Follow statements that may run any number of times. What they set is unknown afterwards.

        As in the shell, a loop's variables are unknown behind a test (`tested`), and after a `continue`.
        """
        before, outer = dict(self.variables), self.before_loop
        self.scan.spend(0, len(before))
        item = [name for name in before if tested and outer and before[name] is not outer.get(name)]
        self.variables.update(dict.fromkeys(item, UNKNOWN))
        if self.block(statements) != "continue":
            self.variables.update({name: before[name] for name in item if self.variables[name] is UNKNOWN})
        for name, value in before.items():
            if self.variables[name] is not value:
                self.variables[name] = UNKNOWN

    def statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef():
                self.variables[node.name] = node
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                self._assignment(node)
            case ast.With():
                for item in node.items:
                    self.bind(item.optional_vars, self.value(item.context_expr))
                return self.block(node.body)
            case ast.For():
                return self._for(node.target, self.value(node.iter), node.body, MAX_ITEMS)
            case ast.If() | ast.While():
                return self._branch(node)
            case ast.Try():
                self.block(node.body + node.orelse)
                for handler in node.handlers:
                    self.execute_uncertain(handler.body)
                self.block(node.finalbody)
            case ast.Delete():
                self.bind(ast.Tuple(node.targets), UNKNOWN)
            case ast.Expr() | ast.Return() | ast.Assert():
                self._parts(node)
        return _exit_kind(node)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            self.variables[alias.asname or alias.name] = LibraryName(prefix + alias.name)

    def _assignment(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> None:
        value = self.value(node.value)
        if isinstance(node, ast.AugAssign):
            value = combine(self.value(node.target), node.op, value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            self.bind(target, value)

    def _for(self, target: ast.expr, items: object, body: list[ast.stmt], most: int) -> str:
        if not isinstance(items, list) or len(items) > most:
            self.bind(target, UNKNOWN)
            self.execute_uncertain(body)
            return ""
        outer, exit_kind = self.before_loop, ""
        if items[1:]:
            self.before_loop = dict(self.variables)
        for item in items:
            self.bind(target, item)
            if (exit_kind := self.block(body)) not in ("", "continue"):
                break
        self.before_loop = outer
        return exit_kind if exit_kind in ("return", "exit") else ""

    def _branch(self, node: ast.If | ast.While) -> str:
        test = self.value(node.test)
        if is_known(test) and isinstance(node, ast.If):
            return self.block(node.body if test else node.orelse)
        self.execute_uncertain(node.body, tested=True)
        self.execute_uncertain(node.orelse, tested=True)
        return ""

    def bind(self, target: ast.expr | None, value: object) -> None:
        match target:
            case ast.Name():
                self.variables[target.id] = value
            case ast.Tuple() | ast.List():
                known = value if isinstance(value, list) and len(value) == len(target.elts) else []
                for position, element in enumerate(target.elts):
                    self.bind(element, known[position] if known else UNKNOWN)
            case ast.Subscript():
                self.bind(target.value, UNKNOWN)
            case ast.Attribute():
                mark_files_written(value)

    def value(self, node: ast.expr | None) -> object:
        result = self._evaluate(node)
        self.scan.spend(0.1, len(result) // 20 if isinstance(result, str) else 0)
        return result

    def _evaluate(self, node: ast.expr | None) -> object:
        match node:
            case ast.Constant():
                return constant(node.value)
            case ast.Name():
                return self.variables.get(node.id, LibraryName(node.id))
            case ast.JoinedStr():
                return as_text("".join(as_text(self.value(part)) for part in node.values))
            case ast.FormattedValue(conversion=-1, format_spec=None):
                return self.value(node.value)
            case ast.List() | ast.Tuple() | ast.Dict():
                return self._collection(node)
            case ast.BinOp():
                return combine(self.value(node.left), node.op, self.value(node.right))
            case ast.Compare(ops=[operator], comparators=[right]):
                return compare(self.value(node.left), operator, self.value(right))
            case ast.UnaryOp(op=ast.Not()) | ast.BoolOp() | ast.IfExp():
                return self._logic(node)
            case ast.Attribute():
                return self._attribute(self.value(node.value), node.attr)
            case ast.Subscript():
                return self._item(self.value(node.value), node.slice)
            case ast.Call():
                return self._call(node)
        return self._parts(node)

    def _logic(self, node: ast.UnaryOp | ast.BoolOp | ast.IfExp) -> object:
        if isinstance(node, ast.BoolOp):
            return self._and_or(node.values, stops_at=isinstance(node.op, ast.Or))
        if isinstance(node, ast.UnaryOp):
            return not value if is_known(value := self.value(node.operand)) else UNKNOWN
        if is_known(test := self.value(node.test)):
            return self.value(node.body if test else node.orelse)
        return self._in_doubt([node.body, node.orelse])

    def _and_or(self, operands: list[ast.expr], *, stops_at: bool) -> object:
        for position, operand in enumerate(operands[:-1], 1):
            if not is_known(value := self.value(operand)):
                return self._in_doubt(operands[position:])
            if bool(value) == stops_at:
                return value
        return self.value(operands[-1])

    def _in_doubt(self, expressions: list[ast.expr]) -> str:
        self.execute_uncertain([ast.Expr(each) for each in expressions], tested=True)
        return UNKNOWN

    def _item(self, whole: object, index: ast.expr) -> object:
        if isinstance(index, ast.Slice) and not index.step:
            return sliced(whole, *(bound and self.value(bound) for bound in (index.lower, index.upper)))
        at, items = self.value(index), whole if isinstance(whole, list) else []
        return items[at] if isinstance(at, int) and 0 <= at < len(items) else UNKNOWN

    def _collection(self, node: ast.List | ast.Tuple | ast.Dict) -> object:
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            return {as_text(self.value(key)): self.value(value) for key, value in pairs}
        return [self.value(element) for element in node.elts]

    def _comprehension(self, element: ast.expr, loop: ast.comprehension) -> str:
        """Follow a comprehension over a few items. Many are usually lines, and not worth the time."""
        items = self.value(loop.iter)
        body: list[ast.stmt] = [ast.Expr(element)]
        for test in loop.ifs[::-1]:
            body = [ast.If(test, body, [])]
        self._for(loop.target, items, body, _MOST_COMPREHENDED)
        self.bind(loop.target, UNKNOWN)
        return UNKNOWN

    def _parts(self, node: ast.AST | None) -> str:
        """Follow what is inside an expression whose own value is unknown."""
        if node is None or isinstance(node, ast.Lambda):
            return UNKNOWN
        if isinstance(node, ast.ListComp | ast.GeneratorExp) and len(node.generators) == 1:
            return self._comprehension(node.elt, node.generators[0])
        for generator in getattr(node, "generators", []):
            self.value(generator.iter)
            self.bind(generator.target, UNKNOWN)
        for field in vars(node).values():
            for child in field if isinstance(field, list) else [field]:
                if isinstance(child, ast.expr):
                    self.value(child)
        return UNKNOWN

    def _attribute(self, owner: object, name: str) -> object:
        if isinstance(owner, LibraryName):
            dotted = f"{owner.dotted}.{name}"
            return self.argv if dotted == "sys.argv" else LibraryName(dotted)
        mark_files_written(owner)
        return owner.part(name) if isinstance(owner, PythonPath) else UNKNOWN

    def _call(self, node: ast.Call) -> object:
        method = node.func if isinstance(node.func, ast.Attribute) else None
        owner = self.value(method.value if method else node.func)
        values = [self.value(argument) for argument in node.args]
        named = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        if isinstance(owner, LibraryName):
            return self.library.function(owner.dotted + (f".{method.attr}" if method else ""), values, named)
        if method:
            if isinstance(owner, dict) and method.attr == "items":
                return [list(pair) for pair in owner.items()]
            if isinstance(owner, list | dict):
                self.bind(method.value, after_method(owner, method.attr, values))
            return self.library.method(owner, method.attr, values, named)
        if isinstance(owner, ast.FunctionDef) and self.depth < _DEEPEST_CALL:
            self._enter(owner, values, named)
        return UNKNOWN

    def _enter(self, function: ast.FunctionDef, values: list[object], named: dict[str, object]) -> None:
        names = [argument.arg for argument in function.args.args]
        local: dict[str, object] = dict.fromkeys(names, UNKNOWN)
        local.update(zip(names[::-1], map(self.value, function.args.defaults[::-1]), strict=False))
        local.update(zip(names, values, strict=False))
        outer, entered = self.variables, self.variables | local | named
        self.variables = dict(entered)
        self.depth += 1
        self.block(function.body)
        self.depth -= 1
        # The caller shares its lists and dicts with the function, and the names that this declares global.
        changed = [value for name, value in entered.items() if self.variables[name] is not value]
        shared = {id(value) for value in changed if isinstance(value, list | dict)}
        lost = [name for name, value in outer.items() if id(value) in shared]
        lost += [name for node in function.body if isinstance(node, ast.Global) for name in node.names]
        self.variables = outer | dict.fromkeys(lost, UNKNOWN)


def _exit_kind(node: ast.stmt) -> str:
    match node:
        case (
            ast.Expr(value=ast.Call(func=ast.Attribute(attr="exit") | ast.Name(id="exit" | "quit")))
            | ast.Raise()
        ):
            return "exit"
        case ast.Return() | ast.Continue() | ast.Break():
            return type(node).__name__.lower()
    return ""
