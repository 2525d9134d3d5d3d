"""One folder a client, and the code that they share. A client's folder has these parts, found by name:

installer   Its files, and the signs that it is in use. A client with MCP alone needs no more.
translator  Reads its hooks' payloads and writes their answers.
profile     The files that an agent must not change, and the variables that tell of the client.
switches    Optional: finds the settings that keep it from running our hooks.
asking      Optional: runs it for one answer of its model, for `--with`.
transcripts Optional: reads the sessions that it has kept.
companion   Optional: its folder of rule files. `companions/generated.py` lists those that have one.
"""
