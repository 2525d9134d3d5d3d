"""Access to the user's own model: through an installed client, or an OpenAI-compatible API.

`choosing.choose_model` gives a `Model`. No hook imports this package.
"""
