"""Runs Claude Code for one answer."""

from pathrule.clients.asking import Launch, ModelReply, json_lines

# `--bare` would skip hooks too, but also a subscription's sign-in.
_ARGUMENTS = (
    "--print",
    "--output-format=stream-json",
    "--verbose",
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--tools=",
    "--system-prompt=Answer in the form that is asked for.",
)


def launch(question: str) -> Launch:
    # Otherwise `@PATH` in the question would attach that file, without any tool.
    return Launch(_ARGUMENTS, question, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"})


def read_reply(output: str) -> ModelReply:
    for event in json_lines(output):
        match event:
            case {"type": "result", "result": str(text)}:
                return ModelReply(error=text) if event.get("is_error") else ModelReply(text)
    return ModelReply()
