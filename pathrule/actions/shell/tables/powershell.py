"""PowerShell's cmdlets, each followed by its aliases. `Program` explains the fields."""

from pathrule.actions.shell.tables import Program

VALUE, EXPRESSION = "A-Value", "An-Expression"
"""The parser's names for a statement that is one value, and for one whose value is unknown."""


def _cmdlet(handler: str, operands: str = "data") -> Program:
    return Program(operands, style=Program.RAW, handler=f"cmdlets.{handler}")


_ROWS_WITH_ALIASES = {
    "Get-Content gc cat type, Format-Hex fhx, Import-Csv ipcsv": _cmdlet("get_content", "read"),
    "Select-String sls": _cmdlet("select_string", "read"),
    "Set-Content, Add-Content ac, Clear-Content clc, Out-File, Tee-Object tee": _cmdlet("write_content"),
    "New-Item ni": _cmdlet("new_item"),
    "Remove-Item ri rm del erase rd rmdir": _cmdlet("remove_item"),
    "Copy-Item cpi cp copy, Move-Item mi mv move": _cmdlet("copy_or_move_item"),
    "Rename-Item rni ren": _cmdlet("rename_item"),
    "Get-ChildItem gci ls dir, Get-Item gi, Resolve-Path rvpa, Get-FileHash": _cmdlet("look"),
    "Test-Path": _cmdlet("test_path"),
    "Join-Path": _cmdlet("join_path"),
    "Set-Location sl cd chdir, Push-Location pushd": _cmdlet("set_location"),
    "Pop-Location popd": Program(handler="folders.popd"),
    "Get-Location gl pwd": Program(handler="folders.pwd"),
    f"Write-Output echo write, {VALUE}": _cmdlet("write_output"),
    "Invoke-Expression iex": _cmdlet("invoke_expression"),
    "Start-Process saps start": _cmdlet("start_process"),
    "Invoke-WebRequest iwr, Invoke-RestMethod irm": _cmdlet("web_request"),
    "Out-Null, Measure-Object measure": Program(style=Program.RAW, quiet=Program.ALWAYS),
    "Write-Host, Write-Error, Write-Warning, Write-Verbose, Get-Help, Get-Command gcm, Select-Object select, "
    f"Where-Object where ?, ForEach-Object foreach %, Sort-Object sort, {EXPRESSION}": Program(
        style=Program.RAW
    ),
}
_NAMES = [(each.split(), row) for key, row in _ROWS_WITH_ALIASES.items() for each in key.split(", ")]
ROWS = {names[0]: row for names, row in _NAMES}
CMDLETS = {name.lower(): names[0] for names, _ in _NAMES for name in names}
"""Each cmdlet by its name and its aliases, in lower case."""
