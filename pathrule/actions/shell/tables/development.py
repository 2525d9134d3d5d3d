"""Interpreters, package managers, formatters and other tools. `Program` explains the fields."""

from pathrule.actions.shell.tables import Program

LEADING, WHOLE = Program.LEADING, Program.WHOLE
_NPM_VALUES = "--loglevel -w --workspace --registry --cache --userconfig --tag --omit --include --otp"
_UV_VALUES = (
    "--with --with-requirements --with-editable --from -p --python --project --package --extra --group "
    "--env-file --index --index-url --cache-dir --config-file --color"
)
_RUFF_VALUES = (
    "--config --select --ignore --extend-select --exclude --extend-exclude --line-length --output-format "
    "--target-version --stdin-filename"
)


def _tool(
    values: str = "", *, folder: str = "", style: str = Program.ANYWHERE, may_wrap: bool = False
) -> Program:
    """A program with subcommands that may change anything."""
    return Program(
        "mention", values, folder=folder, style=style, opaque=True, subcommands=True, may_wrap=may_wrap
    )


ROWS = {
    # Interpreters
    "python, pypy, py": Program(values="-W -X", final="-c -m", style=LEADING, handler="inline.run_python"),
    "node, nodejs, tsx, ts-node": Program(
        values="-e --eval -p --print -pe -r --require --import --input-type --loader",
        reads="--env-file",
        style=LEADING,
        handler="inline.run_node",
    ),
    "perl": Program(
        values="-e -E -I", attached="-i -M -m -F -C -x", style=LEADING, handler="inline.run_perl_or_ruby"
    ),
    "ruby": Program(values="-e -r -I", attached="-i -F -W", style=LEADING, handler="inline.run_perl_or_ruby"),
    "php": Program(values="-r -d", style=LEADING, handler="inline.run_php"),
    "fish, csh, tcsh, lua, Rscript, julia, elixir": _tool(may_wrap=True),
    "json.tool": Program("read write", "--indent"),
    # Package managers, and their ways to run a command
    "npm": _tool(_NPM_VALUES, folder="--prefix -C"),
    "pnpm": _tool("--filter -F --loglevel --reporter --registry", folder="-C --dir --prefix", may_wrap=True),
    "yarn": _tool("--registry --cache-folder --modules-folder", folder="--cwd", may_wrap=True),
    "yarn npm": _tool(),
    "bun": Program(
        "mention",
        "--filter -F -e --eval",
        folder="--cwd",
        opaque=True,
        subcommands=True,
        may_wrap=True,
        handler="inline.run_node",
        only_with="-e --eval",
    ),
    "npx, pnpx, bunx, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x": Program(
        values=_NPM_VALUES + " -p --package -c --call", style=LEADING, handler="shells.package_runner"
    ),
    "npm ls, npm list, npm view, npm outdated, npm why, pnpm ls, pnpm list, pnpm why": Program(),
    "pip": _tool("-r --requirement -c -e -i --index-url -t --target --python --proxy --cache-dir --log"),
    "pip list, pip show, pip freeze, pip check": Program(),
    "uv": _tool(_UV_VALUES, folder="--directory"),
    "uv tool, uv pip": _tool(_UV_VALUES),
    "uv run, uvx, uv tool run": Program(values=_UV_VALUES, folder="--directory", wraps=0),
    "poetry": _tool("-P --project", folder="-C --directory"),
    "pipx, pipenv, pdm, hatch, rye, pixi, bundle, conda, mamba, micromamba, direnv, rbenv, pyenv, "
    "asdf, mise, nvm, fnm, volta": _tool(),
    "poetry run, pipenv run, pdm run, hatch run, rye run, pixi run, bundle exec, rbenv exec, pyenv exec, "
    "asdf exec, corepack, cross-env": Program(wraps=0),
    "pipx run": Program(values="--spec --python", wraps=0),
    "conda run, mamba run, micromamba run": Program(values="-n --name -p --prefix", folder="--cwd", wraps=0),
    "direnv exec, nvm exec": Program(wraps=1),
    "fnm exec, volta run": Program(values="--using --node --npm", wraps=0),
    "mise exec, mise x": Program(handler="shells.after_dashes"),
    "dotenv, dotenv-cli": Program(values="-e -f -v -p", wraps=0),
    # Build and deployment tools
    "make, gmake": Program(
        "mention",
        "-f --file --makefile -I -o -W",
        attached="-j -l",
        folder="-C --directory",
        opaque=True,
        preview="-n --dry-run --just-print --recon",
        goals=True,
    ),
    "just": _tool("-f --justfile", folder="-d --working-directory"),
    "cargo": _tool("--manifest-path -p --package --features -F --target --config --color -Z -j", folder="-C"),
    "go": _tool("-o -run -tags -ldflags -count -timeout", folder="-C", style=WHOLE),
    "terraform, tofu": _tool("-var -var-file -target -out -state", folder="-chdir", style=WHOLE),
    "java, javac, gcc, g++, clang, clang++, cc, xcodebuild, ffmpeg, openssl, sqlite3": Program(
        "mention", reads="-in", writes="-o -out", style=WHOLE, opaque=True
    ),
    "docker, podman": _tool("-H --host -c --context --config -l --log-level"),
    "docker *, podman *": Program("mention", opaque=True),
    "docker compose, podman compose, docker-compose": Program(
        "mention", "-f --file -p --project-name --profile --env-file --project-directory", opaque=True
    ),
    "docker ps, docker images, docker logs, docker inspect": Program(),
    "kubectl, oc, helm": _tool(
        "-n --namespace --context --kube-context --kubeconfig --cluster -f --filename -l --selector -o -c"
    ),
    "kubectl get, kubectl describe": Program(values="-n --namespace --context -l --selector -o"),
    "aws": _tool("--profile --region --output --endpoint-url --query"),
    "gh": _tool("-R --repo -t --title -b --body -F --body-file -B --base -H -q --jq --json -X -f -l"),
    "gh pr, gh issue, gh run": Program(
        "mention",
        "-R --repo -t --title -b --body -B --base -H -q --json",
        reads="-F --body-file",
        opaque=True,
        subcommands=True,
    ),
    "gh pr view, gh pr list, gh pr diff, gh pr checks, gh pr status, gh issue view, gh issue list, "
    "gh run view, gh run list": Program(values="-R --repo -q --jq --json -L --limit"),
    "pytest": Program(
        "mention", "-k -m -p -n -c -o -W --maxfail --tb", preview="--collect-only --co", opaque=True
    ),
    # Formatters and fixers
    "prettier": Program(
        "mention",
        "--config --ignore-path --parser --plugin --log-level --stdin-filepath",
        in_place="-w --write",
        opaque=True,
    ),
    "eslint, stylelint, standard, markdownlint, oxlint": Program(
        "mention",
        "-c --config --ext -f --format --rule --ignore-pattern --ignore-path --max-warnings",
        in_place="--fix",
        writes="-o --output-file",
        opaque=True,
    ),
    "biome": Program("data mention", "--config-path", in_place="--write --fix --apply", opaque=True),
    "ruff": _tool(_RUFF_VALUES),
    "ruff check": Program("mention", _RUFF_VALUES, in_place="--fix --fix-only", dry="--diff", opaque=True),
    "ruff format": Program("edit", _RUFF_VALUES, dry="--check --diff", opaque=True),
    "black": Program(
        "edit",
        "-l --line-length -t --config --include --exclude --extend-exclude --force-exclude -c --code",
        dry="--check --diff",
        opaque=True,
    ),
    "isort": Program(
        "edit", "--profile -l -s --skip --sp", dry="-c --check --check-only --diff -d --stdout", opaque=True
    ),
    "rustfmt": Program("edit", "--edition --config --config-path", dry="--check --emit", opaque=True),
    "deno": _tool(may_wrap=True),
    "deno fmt, terraform fmt, tofu fmt, mdformat, stylua": Program(
        "edit", "--config --wrap", dry="--check -check", style=WHOLE, opaque=True
    ),
    "gofmt, goimports, gofumpt, shfmt": Program("read", "-r -i -local -ln", in_place="-w", style=WHOLE),
    "clang-format": Program("read", "--style -style", in_place="-i", dry="-n --dry-run", style=WHOLE),
    "autopep8, yapf, autoflake": Program("read", "--style --max-line-length", in_place="-i --in-place"),
    "rubocop": Program(
        "mention", "-c --config --only", in_place="-a -A --autocorrect --autocorrect-all", opaque=True
    ),
    # pathrule itself
    "pathrule": _tool(),
    "pathrule context, pathrule search, pathrule list, pathrule show, pathrule tree, pathrule check, "
    "pathrule test, pathrule log, pathrule stats, pathrule doctor": Program(
        values="--prompt --command --base --waive --format"
    ),
}
