"""What `forbid_command` finds behind wrappers and interpreters, and what it takes for a dry run."""

import pytest

from pathrule.actions.action import READ, WRITES
from tests.support.scans import touched

# For each pattern, commands that break it and commands that do not.
CASES = {
    "git push --force|-f": (
        """
        rtk git push -f
        rtk proxy git -C web push --force
        rtk test git push -f
        rtk -u err git push -f
        wsl git push -f
        wsl.exe -d Ubuntu -e bash -c 'cd . && git push -f'
        gosu app sudo git push -f
        ./scripts/retry.sh 3 git push -f
        nix-shell -p git --run 'git push -f'
        doppler run --command 'git push -f'
        git push -f -o --dry-run
        git push -f --dry-run --no-dry-run
        git push -n -f && git push -f
        """,
        """
        echo git push -f
        man git push -f
        tldr git push --force
        ./search.sh "git push -f"
        gh issue create --title git push -f
        tracker create git push -f fails
        tracker --title 'git push -f'
        tracker a b c git push -f
        ssh host git push -f
        docker run image git push -f
        rtk git push
        rtk grep git push -f
        rtk proxy echo git push -f
        rtk gh issue create --title git push -f
        git push -f --dry-run
        git push -nf
        rtk git push -f -n
        """,
    ),
    "terraform destroy": (
        """
        aws-vault exec staging -- terraform destroy
        aws-vault exec staging terraform destroy
        doppler run -p app -c live -- terraform destroy
        op run --env-file=prod.env -- sh -c 'terraform destroy'
        aws-vault exec test -- terraform destroy
        envchain aws terraform destroy
        nix develop -c terraform destroy
        with-keys A=1 terraform destroy
        """,
        "aws-vault exec staging -- terraform plan\nbrew help terraform destroy\nterraform destroy --help",
    ),
    "terraform": (
        "rtk terraform plan\ndevbox run terraform\nchamber exec app -- terraform plan",
        "brew install terraform jq\ntfenv use terraform\npacman -S terraform jq\n./setup.sh terraform 1.5",
    ),
    "prisma migrate reset": (
        """
        pnpm prisma migrate reset
        pnpm --filter db prisma migrate reset
        yarn workspace api prisma migrate reset
        yarn run prisma migrate reset
        bun prisma migrate reset
        rtk npx prisma@5 migrate reset
        """,
        "pnpm add prisma\npnpm add prisma migrate reset\nyarn why prisma\npnpm prisma migrate dev",
    ),
    "pip install": ("rtk pip install x", "uv pip install x\nrtk uv pip install x\npip install --dry-run x"),
    "npm": ("wsl npm ci", "yarn npm audit\npnpm remove npm\npidof npm"),
    "bin/deploy": ("ruby bin/deploy", "fly deploy --now\npnpm run deploy\nturbo run deploy"),
    "scripts/deploy.sh": (
        """
        bash scripts/deploy.sh
        cd scripts && sh -e deploy.sh live
        . scripts/deploy.sh
        bash < scripts/deploy.sh
        cat scripts/deploy.sh | sh
        fish scripts/deploy.sh
        doppler run -- scripts/deploy.sh
        """,
        "bash -n scripts/deploy.sh\nshellcheck scripts/deploy.sh\ncat scripts/deploy.sh",
    ),
    "./manage.py flush": (
        "python manage.py flush\nuv run python3 -u ./manage.py flush --noinput",
        "python manage.py migrate\npython manage.py flush --dry-run\npython -c 'print(1)' manage.py flush",
    ),
    "seed.js": (
        "node seed.js\nnpx tsx db/seed.js\nbun seed.js\nbun run db/seed.js\ndeno run -A db/seed.js",
        "node --check seed.js\nnode lint.js seed.js\npnpm eslint seed.js\ndeno fmt seed.js",
    ),
    "npm publish": (
        "npm publish --dry-run=false\nnpm publish --dry-run false\nnpm publish -- --dry-run\nnpm publish -n",
        "npm publish --dry-run\nnpm --dry-run publish",
    ),
    "npm run release": ("npm run release --dry-run", "npm run release -- --dry-run"),
    "kubectl delete": ("kubectl delete pod x --dry-run=none", "kubectl delete pod x --dry-run=client"),
    "make deploy": ("make build deploy", "make -n deploy\nmake -n build deploy"),
    "git commit --dry-run": ("git commit --dry-run", "git commit"),
    "rm -rf": ("rm -rf x --dry-run\nwsl rm -rf x", "echo rm -rf x"),
    "sudo": ("sudo apt install x --dry-run", "man sudo"),
}


def lines(text):
    return [line.strip() for line in text.strip().split("\n")]


@pytest.mark.parametrize("pattern", CASES)
def test_a_pattern_stops_its_commands_and_no_others(repo, claude, pattern):
    repo.write({"scripts/deploy.sh": "true\n"})
    repo.record("rule", "no", enforcement="strict", checks=[{"forbid_command": pattern}])
    breaking, keeping = map(lines, CASES[pattern])
    assert [command for command in breaking + keeping if claude.plan(command).decision] == breaking


@pytest.mark.parametrize(
    ("command", "reads", "writes"),
    [
        ("rtk proxy cat .env; wsl -d Ubuntu head a.txt; rtk grep x b.txt", ".env a.txt b.txt", ""),
        ("doppler run -- rm a.txt; pnpm prettier --write b.txt", "", "a.txt b.txt"),
        ("brew install a.txt b.txt; vercel env rm a.txt; bucket cp a.txt b.txt; ssh host cat .env", "", ""),
        ("ssh-keygen -E md5 -f a.txt; wsl -e cat b.txt", "b.txt", ""),
        ("psql -c 'truncate a.txt'; psql --command 'truncate a.txt'; pnpm install a.txt b.txt", "", ""),
    ],
)
def test_only_an_evident_command_acts_on_files(root, command, reads, writes):
    assert (touched(root, command, READ), touched(root, command, *WRITES)) == (reads, writes)
