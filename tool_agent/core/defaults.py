"""The defaults that the command line and the Python API share."""

MODEL = "claude-haiku-5-5"
MAX_STEPS = 10
MAX_TOKENS = 16_000
# The default model costs five times as much once a prompt passes 100,000 tokens.
COMPACT_AT = 80_000
# Seconds that a server may stay silent. A local one says nothing while it loads a model or reads a prompt.
CLAUDE_TIMEOUT = 90
OTHER_TIMEOUT = 600
