"""PowerShell, read before the call."""

import os
import random
import shutil
import subprocess

import pytest

from pathrule.actions.action import NOWHERE, READ, RUN
from tests.support.scans import files_foreseen, files_in, planned, relative

# Each line changes files, and is compared with a real PowerShell where there is one. ⏎ is a line break.
WRITES = r"""
Remove-Item src\gen\api.ts  => src/gen/api.ts
del -LiteralPath 'app\[id]\page.ts' -Force -ErrorAction SilentlyContinue  => app/[id]/page.ts
remove-item -r -fo .\src\gen  => src/gen/api.ts src/gen/deep/types.js
ri a.txt, b.txt; Remove-Item src -Recurse -WhatIf  => a.txt b.txt
Remove-Item *.txt -Confirm:$false  => a.txt b.txt
Set-Location src\gen; Remove-Item api.ts  => src/gen/api.ts
Push-Location src; ri app.ts; Pop-Location; ri b.txt  => b.txt src/app.ts
Set-Content a.txt 'it''s', "two`tb"; Add-Content -Value x -Path b.txt  => a.txt b.txt
Set-Content -Encoding utf8 -NoNewline -Path:o.txt -Value "say ""hi"" `$x"  => o.txt
'x' | Out-File -FilePath src\o.txt -Append  => src/o.txt
"y" > 'my docs\o.md'; echo a b >> b.txt  => b.txt my docs/o.md
'x' | Tee-Object o.txt > $null; 'y' | Out-File a.txt -NoClobber; Clear-Content b.txt  => b.txt o.txt
@'⏎Remove-Item a.txt $x⏎'@ | Set-Content o.txt  => o.txt
$Name = 'b'⏎$text = @"⏎"$name"⏎"@⏎Set-Content "${name}.txt" $text  => b.txt
Get-Content a.txt |⏎  Set-Content `⏎ o.txt # ri b.txt  => o.txt
Copy-Item a.txt src; Copy-Item -Dest lib -Path src\gen -Recurse  => lib/api.ts lib/deep/types.js src/a.txt
Move-Item a.txt src\gen\; Rename-Item src\app.ts main.ts  => a.txt src/app.ts src/gen/a.txt src/main.ts
New-Item -ItemType Directory out; ni out -Name o.txt -Value x; New-Item a.txt  => out/o.txt
New-Item -Force -Type File a.txt | Out-Null  => a.txt
if (-not (Test-Path a.txt)) { ri b.txt } elseif (Test-Path nope) { ri .env }⏎else { ri a.txt }  => a.txt
foreach ($f in 'a.txt', 'my docs\terms.md') { Remove-Item $f }  => a.txt my docs/terms.md
$dir = Join-Path $PWD src; ri $dir\app.ts; ri (Join-Path $dir 'gen/api.ts')  => src/app.ts src/gen/api.ts
try { ri a.txt } catch { Write-Host $_ } finally { & { ri b.txt } }  => a.txt b.txt
function Clean { ri a.txt }; function Other($x) { ri b.txt }; Clean  => a.txt
$later = { ri a.txt }; $table = @{ rm = 'b.txt' }; <# ri .env #> Write-Host 'ri a.txt' "> b.txt"  =>
'a'.Replace('b', { 1 }); Rename-Item $unknown b.txt -ea Ignore  =>
Invoke-Expression 'ri a.txt'; exit 0; ri b.txt  => a.txt
"""
CASES = [line.replace("⏎", "\n").split("  =>") for line in WRITES.strip().split("\n")]


def changed(before, after):
    return " ".join(sorted(name for name in before | after if before.get(name) != after.get(name)))


@pytest.mark.parametrize(("command", "names"), CASES)
def test_the_files_that_change_are_foreseen(root, command, names):
    plan = planned(root, command, "powershell")
    assert not plan.notices
    assert changed(files_in(root), files_foreseen(root, plan)) == names.strip()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pwsh"), reason="compares with PowerShell")
@pytest.mark.parametrize("command", [command for command, _ in CASES])
def test_the_texts_agree_with_powershell(root, command):
    foreseen = files_foreseen(root, planned(root, command, "powershell"))
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    words = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", command]
    done = subprocess.run(words, cwd=root, env=os.environ | quiet, capture_output=True, timeout=60)
    assert foreseen == files_in(root), done.stderr


def runs(root, command, syntax="powershell"):
    actions = planned(root, command, syntax).actions
    return [" ".join(each.commands[0]) for each in actions if each.operation == RUN]


@pytest.mark.parametrize(
    "command",
    [
        "git add .; if ($?) { git push -f }",
        "npm test\r\nif ($LASTEXITCODE -ne 0) { exit 1 }\r\ngit push -f 2>&1 | Select-Object -Last 5",
        "& git push -f",
        "$tool = 'git'; & $tool 'push' \"-f\"",
        "$env:CI = 1; $out = git push `\n  -f",
        "git fetch && git push -f || throw 'no'",
        'Write-Host "done: $(git push -f)"',
        "1..3 | ForEach-Object { git push -f }",
        "for ($i = 0; $i -lt 3; $i++) { git push -f }",
        "switch ($x) { 'a' { git push -f } default { } }",
        "do { git push -f } while (-not $?)",
        "[void](git push -f)",
        "Start-Process git -ArgumentList 'push', '-f' -Wait",
        'cmd /c "git push -f"',
        "bash -c 'git push -f'",
    ],
)
def test_a_command_is_found(root, command):
    assert "git push -f" in runs(root, command)


@pytest.mark.parametrize(
    "command",
    [
        "Write-Host git push -f; 'git push -f'; $next = 'git push -f' # git push -f",
        'git commit -m @"\nNever\ngit push -f\n"@',
        'git commit -m "a `"; git push -f; `" b"',
        "Get-Help git push -f; Write-Debug git push -f; Select-String 'git push -f' a.txt",
    ],
)
def test_text_is_no_command(root, command):
    assert "git push -f" not in runs(root, command)


@pytest.mark.parametrize(
    ("command", "inner"),
    [
        ("pwsh -NoProfile -Command 'if ($?) { git push -f }'", "git push -f"),
        ("powershell.exe -ExecutionPolicy Bypass -c git push -f", "git push -f"),
        ("powershell 'Remove-Item -Recurse -Force src\\gen'", "rm -r -f -- src/gen"),
        ("echo 'git push -f' | pwsh -Command -", "git push -f"),
        ("pwsh -File scripts/deploy.ps1 live", "scripts/deploy.ps1 live"),
    ],
)
def test_powershell_is_followed_from_bash(root, command, inner):
    assert inner in runs(root, command, "bash")


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("Get-Content .env -TotalCount 5; type .\\a.txt; gc -Raw 'src\\app.ts'", ".env a.txt src/app.ts"),
        ("Select-String KEY .env; sls -Path a.txt -Pattern .env; gc b.txt | sls .env", ".env a.txt b.txt"),
        ("(Get-Content .env) -replace 'a', 'b'; [System.IO.File]::ReadAllText('a.txt')", ".env a.txt"),
        ("Get-Content a.txt || Get-Content .env", "a.txt"),
        ("Test-Path .env; Get-Item .env; dir -Force; sls KEY .env -Quiet; gc .env | Measure-Object", ""),
    ],
)
def test_reads(root, command, shown):
    reads = [each for each in planned(root, command, "powershell").actions if each.operation == READ]
    assert " ".join(sorted(relative(root, each.path) for each in reads if each.goes_to() != NOWHERE)) == shown


def test_a_scoped_package_is_no_variable(root):
    assert runs(root, "npm i @types/node @more")[0].startswith("npm i @types/node ")
    assert "@more" not in runs(root, "npm i @more")[0]


def test_an_operator_leaves_the_text_unknown(root):
    plan = planned(root, "(gc a.txt) -replace 'bad', 'good' | Set-Content a.txt", "powershell")
    assert "bad" not in plan.text(str(root / "a.txt"))()


def test_no_call_is_read_only_and_what_cannot_be_read_is_told(root):
    assert not planned(root, "git status", "powershell").read_only
    plan = planned(root, "ri a.txt; if (", "powershell")
    assert not plan.exists(str(root / "a.txt"))
    assert "PowerShell that pathrule cannot read" in plan.notices[0]


def test_scrambled_lines_meet_no_fault(root):
    chance = random.Random(1)
    for _ in range(1500):
        one, other = (chance.choice(CASES)[0] for _ in range(2))
        line = one[: chance.randrange(len(one))] + other[chance.randrange(len(other)) :]
        assert planned(root, line, "powershell").opaque
