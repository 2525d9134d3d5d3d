"""What `pathrule check` and `check_action` report."""

from __future__ import annotations

from pydantic import BaseModel, Field, computed_field

from pathrule.gates.verdict import Exemption, Violation


class ReportedViolation(BaseModel):
    rule: str
    title: str
    body: str
    enforcement: str
    check: str
    """The kind of check that failed, or `weakened`, `damaged` or `self-protection`."""
    path: str
    """From the root: the file, or the folder that a command runs in."""
    line: int | None
    message: str
    commit: str | None = None
    """The commit whose message breaks the rule."""
    in_file: bool = Field(default=True, exclude=True)
    paths: list[str] = Field(default=[], exclude=True)

    @classmethod
    def of(cls, violation: Violation) -> ReportedViolation:
        rule = violation.rule
        return cls(
            rule=rule.id,
            title=rule.title,
            body=rule.body,
            enforcement=rule.enforcement,
            check=violation.check,
            path=violation.path or ".",
            line=violation.line or None,
            commit=violation.commit or None,
            in_file=violation.in_file,
            paths=violation.paths,
            message=f"{violation.action_text} breaks rule {rule.id}",
        )

    @property
    def blocks(self) -> bool:
        return self.enforcement != "advisory"


class Waiver(BaseModel):
    rule: str
    reason: str
    source: str
    """`--waive`, `message` for the commit being made, the commit that has the trailer, or an exemption's."""
    path: str = "."
    """The scope that it is limited to, or the file of a comment."""
    line: int | None = None
    """Of a comment."""
    findings: list[ReportedViolation] = []
    """What it lets through."""

    @classmethod
    def of(cls, exemptions: list[Exemption]) -> list[Waiver]:
        """One for each comment and each waiver for a while, however often it was used."""
        waivers: dict[tuple[object, ...], Waiver] = {}
        for each in exemptions:
            new = cls(
                rule=each.rule.id,
                reason=each.reason,
                source=each.source,
                path=each.path,
                line=each.line or None,
            )
            waiver = waivers.setdefault((new.rule, new.source, new.path, new.line), new)
            waiver.findings += map(ReportedViolation.of, each.violations)
        return list(waivers.values())


class CheckResult(BaseModel):
    findings: list[ReportedViolation]
    waivers: list[Waiver] = []
    notices: list[str] = []
    """What could not be checked."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        """Whether nothing blocks. A broken advisory rule only warns."""
        return not any(violation.blocks for violation in self.findings)
