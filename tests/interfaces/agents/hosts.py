"""Hosts that send the payloads their makers document, to the real command."""

import io
import itertools
import json
import time

import PIL.Image

from openlore_gov.interfaces.agents import handlers, hosts

CORRECTION = "Every new catalog component needs a story file. Keep that as our convention."
STATEMENT = "Every new catalog component needs a story file."
CATALOG = {"web/catalog/Button.tsx": "export const Button = 1\n", "billing/tax.py": "RATE = 1\n"}


def png(width=3, height=2):
    data = io.BytesIO()
    PIL.Image.new("1", (width, height)).save(data, "PNG")
    return data.getvalue()


class Claude:
    def __init__(self, repo, session="s1"):
        self.repo, self.session, self.numbers = repo, session, itertools.count()

    def send(self, event, env=None, **fields):
        common = {"session_id": self.session, "cwd": str(self.repo.path), "hook_event_name": event}
        return send(self.repo, "claude-code", common | fields, **env or {})

    def prompt(self, text, **fields):
        """The context that the model is given."""
        fields = {"prompt_id": f"p{next(self.numbers)}"} | fields
        reply = self.send("UserPromptSubmit", prompt=text, **fields)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def tool(self, name, env=None, **given):
        call = f"t{next(self.numbers)}"
        reply = self.send("PreToolUse", env, tool_name=name, tool_input=given, tool_use_id=call)
        return reply.get("hookSpecificOutput", {})

    def denial(self, command, **env):
        return self.tool("Bash", env, command=command).get("permissionDecisionReason", "")


class QuickClaude(Claude):
    """Its events are handled in this process."""

    def send(self, event, env=None, **fields):
        common = {"session_id": self.session, "hook_event_name": event}
        return handle(self.repo, "claude-code", common | fields)


def handle(repo, name, payload):
    host, replies = hosts.load(name), []
    event = host.read(payload | {"cwd": str(repo.path)})
    handlers.handle(name, event, event.folder, time.time() + 60, replies.append)
    return host.write(event.part, *replies)


def send(repo, host, payload, **env):
    text = payload if isinstance(payload, str) else json.dumps(payload)
    env = {"LORE_OPENCODE_TIMEOUT_MS": "5000"} | env  # The machine may be busy.
    return json.loads(repo.sh(f"openlore-gov agent {host} 2>/dev/null", stdin=text, **env) or "{}")
