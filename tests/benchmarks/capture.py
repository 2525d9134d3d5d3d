"""How well the hook tells standing instructions from other prompts.

    python -m tests.benchmarks.capture [FILE]...

Each FILE holds further prompts, one a line, none of which is a standing instruction.
"""

import sys
from pathlib import Path

from pathrule.delivery.capture import states_instruction

SET = Path(__file__).with_name("capture_set")


def prompts(file):
    lines = Path(file).read_text("utf-8", "replace").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line.strip() and not line.startswith("#")]


def main():
    for file in [*sorted(SET.iterdir()), *map(Path, sys.argv[1:])]:
        listed, wanted = prompts(file), file.parent == SET and file.stem.startswith("standing")
        wrong = [prompt for prompt in listed if states_instruction(prompt) != wanted]
        for prompt in wrong:
            print(f"  {'missed' if wanted else 'false'}: {prompt!r}")
        print(f"{file.name}: {len(listed) - len(wrong)} of {len(listed)} right")


if __name__ == "__main__":
    main()
