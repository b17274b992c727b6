"""Which commands commit, deploy or destroy."""

import functools
import os
import re
import tempfile

from msgspec.structs import replace

from openlore_gov.foundation.git import folders
from openlore_gov.learnings.guard import git_commands, listings, lost_work
from openlore_gov.learnings.guard.calls import Call, call_of, pattern_of
from openlore_gov.learnings.guard.wrappers import LISTED
from openlore_gov.specs.rule_matching import Tool

_PATTERNS: dict[Tool, str] = {
    "commit": "cz commit, jj commit",
    "deploy": """
        terraform apply, pulumi up, pulumi update, kubectl apply, kubectl create, kubectl replace,
        kubectl patch, kubectl scale, kubectl set, kubectl rollout restart, kubectl rollout undo,
        helm install, helm upgrade, helm rollback, ansible-playbook, netlify deploy, fly deploy,
        wrangler deploy, wrangler publish, wrangler pages deploy, wrangler versions deploy,
        wrangler rollback, firebase deploy, serverless deploy, cdk deploy, sam deploy, eb deploy,
        sst deploy, kamal deploy, cap * deploy, railway up, gcloud * deploy, az * deploy,
        aws * deploy, aws s3 sync, aws lambda update-function-code, aws ecs update-service,
        git push heroku, docker push, docker image push, docker compose push, docker * --push,
        docker stack deploy, twine upload, uv publish, poetry publish, pdm publish, hatch publish,
        flit publish, cargo publish, gem push, gh release create, gh workflow run *deploy*""",
    "destructive": """
        mkfs*, rsync --delete*, terraform destroy, terraform apply -destroy, pulumi destroy,
        pulumi down, cdk destroy, serverless remove, kubectl delete, helm uninstall, helm delete,
        helm del, helm un, docker * prune, docker volume rm, docker volume remove,
        docker compose down -v, docker compose down --volumes, dropdb, mysqladmin drop, aws s3 rm,
        aws s3 rb, aws s3 sync --delete, aws * delete-*, aws * terminate-*, gcloud * delete,
        gcloud storage rm, gsutil rm, az * delete, gh repo delete, prisma migrate reset,
        prisma db push --force-reset, rails db:drop, rails db:reset, rails db:purge,
        manage.py flush""",
}
# These are judged as the command that they stand in for.
_EQUIVALENTS = {
    "podman": "docker",
    "nerdctl": "docker",
    "docker-compose": "docker compose",
    "podman-compose": "docker compose",
    "tofu": "terraform",
    "terragrunt": "terraform",
    "oc": "kubectl",
    "flyctl": "fly",
    "sls": "serverless",
    "netlify-cli": "netlify",
    "ntl": "netlify",
    "firebase-tools": "firebase",
    "aws-cdk": "cdk",
    "django-admin": "manage.py",
    "rake": "rails",
}
_LOSING_WORK = {
    "hard-reset": lost_work.resets_hard,
    "force-push": lost_work.forces_push,
    "discard-edits": lost_work.discards_edits,
    "clean-untracked": lost_work.cleans_untracked,
    "drop-stash": lost_work.drops_stash,
    "delete-branch": lost_work.deletes_unmerged_branch,
}
_ONE_SCRIPT = ("npm", "pnpm", "yarn", "bun", "deno", "composer", "mise", "turbo", "lerna")
_SEVERAL_TARGETS = ("make", "just", "task", "rake", "gradle", "gradlew", "mvn", "mvnw")
# The name of a task or a script. Gradle writes its project before a task.
_DEPLOYING = re.compile(
    r"(?::[\w:-]*:|:)?(?:deploy|publish)(?![a-z])[\w:-]*(?:\.(?:\w*sh|py|[cm]?js|ts|rb|pl|ps1))?$"
)
_REHEARSING = re.compile(r"(?i)(?:local|check|dry.?run|lint|status|plan|_test)(?:\.\w+)?$")
_ANSIBLE_TRIALS = {"--check", "--syntax-check", "--list-hosts", "--list-tasks", "--list-tags"}
_REMOVERS = ("rm", "unlink", "rimraf", "shred", "truncate")
_CLIENTS = ("psql", "mysql", "mariadb", "sqlite3", "mongosh", "redis-cli", "clickhouse-client")
_DESTROYS = (
    r"(?im)(?:^|;)[ \t]*(?:drop\s+(?:table|database|schema)|truncate\s|delete\s+from"
    r"|flush(?:all|db)|db\.(?:dropDatabase|\w+\.(?:drop|deleteMany))\()"
)


def is_of(call: Call, tool: Tool) -> bool:
    if tool == "shell":
        return True
    if call.is_trial or ("--version" in call.flags and not call.operands):
        return False
    if tool == "commit":
        return git_commands.commits(call) if call.program == "git" else _is_listed(call, tool)
    if tool == "deploy":
        return _deploys(call)
    if tool in _LOSING_WORK:
        return _LOSING_WORK[tool](call)
    return tool == "destructive" and _destroys(call)


def _deploys(call: Call) -> bool:
    if call.program == "vercel":  # With no subcommand, or with a folder, it deploys.
        first = "".join(call.positional[:1])
        is_folder = first.startswith((".", "/")) or "/" in first
        return is_folder or first in ("", "deploy", "redeploy", "promote", "rollback")
    if set(call.plain) & {"list", "describe", "status"} or "-destroy" in call.flags:
        return False
    if call.program == "ansible-playbook" and call.flags & _ANSIBLE_TRIALS:
        return False
    names = (call.program, *_scripts(call))
    if any(_DEPLOYING.match(each) and not _REHEARSING.search(each) for each in names):
        return True
    return _is_listed(call, "deploy")


def _scripts(call: Call) -> list[str]:
    """The tasks or scripts that a task runner is asked to run."""
    if call.program in _SEVERAL_TARGETS:
        return [each for each in call.positional if "=" not in each]
    if call.program not in _ONE_SCRIPT:
        return []
    words = call.positional[2:] if call.verb == "workspace" else call.positional
    return [each for each in words if each not in ("run", "run-script", "task", "npm")][:1]


def _destroys(call: Call) -> bool:
    command = call.command
    if git_commands.undoes_edits(call):
        return True
    if call.program == "git":
        return git_commands.discards(call)
    if call.program in _REMOVERS:
        targets = call.positional or [LISTED]  # A launcher may be what names them.
        return not all(_is_temporary(call, each) for each in targets)
    if call.program == "find":
        starts = listings.starts_of(command)
        return "-delete" in call.flags and not all(_is_temporary(call, each) for each in starts)
    if call.program == "dd":
        targets = [each[3:] for each in call.operands if each.startswith("of=")]
        return not all(each == "/dev/null" or _is_temporary(call, each) for each in targets)
    if call.program in _CLIENTS:
        return re.search(_DESTROYS, "\n".join([*call.operands, command.stdin])) is not None
    return _is_listed(call, "destructive")


def _is_temporary(call: Call, word: str) -> bool:
    lister = call.command.lister
    if word == LISTED:
        if lister is None or lister.program != "find":
            return False
        return all(_is_temporary(call_of(lister), each) for each in listings.starts_of(lister))
    if "$(mktemp" in word or re.match(r"\$\{?TMPDIR\b[^/]*/[^.]", word):
        return True
    path = call.command.path(word)
    is_below = path.startswith((os.path.join(tempfile.gettempdir(), ""), "/tmp/"))
    return is_below and not folders.work_tree(path)


def _is_listed(call: Call, tool: Tool) -> bool:
    if equivalent := _EQUIVALENTS.get(call.program):
        call = call_of(replace(call.command, words=[*equivalent.split(), *call.command.words[1:]]))
    return any(map(call.matches, _patterns(tool)))


@functools.cache
def _patterns(tool: Tool) -> list[Call]:
    return [pattern_of(each) for each in _PATTERNS[tool].split(",")]
