"""The regular expressions by which secrets are known. Each is compiled only when it is needed."""

_TOKENS = "|".join(
    (
        r"sk-(?=[\w-]{0,200}?[A-Za-z0-9]{16})(?=[\w-]{0,200}?\d)[\w-]{20,}",  # Anthropic, OpenAI
        r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",  # Stripe
        r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}|glpat-[\w-]{20,}",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",  # AWS
        r"AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}",  # Google
        r"xox[abeprs]-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
        r"(?:npm|hf|gsk)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,}",
        r"SG\.[\w-]{20,}\.[\w-]{30,}",  # SendGrid
        r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
        r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*",  # JWT
    )
)
TOKEN = rf"(?:(?<![\w-])|(?<=^-)|(?<=:-)|(?<=\\n))(?:{_TOKENS})"
_BEGIN = r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
KEY_BLOCK = rf"(?s){_BEGIN}((?:(?!-----BEGIN ).){{0,20000}}?)(?=-----END )"
CUT_KEY_BLOCK = (
    rf"{_BEGIN}((?:(?:\\[nr]|\s|[^A-Za-z0-9]|(?:Proc-Type|DEK-Info):.*){{1,40}}+"
    r"[A-Za-z0-9+/=]{16,}+)+)"
)
IN_URL = r"(://[^\s:/@\"']{0,200}:)([^\s/\"']{1,500})(?=@[\w\[])"
IN_HEADER = r"(\b(?:Bearer|Basic) )([\w.~+/-]{12,}=*)"
_NAME = (
    r"(?P<name>pass(?:word|wd|phrase)|(?<=[_;])(?:pwd|pass)|secret|token|credentials?"
    r"|(?:api|access|account|auth|encryption|master|private|secret|signing)[_-]?key(?:_base)?)"
)
_SIGN = r"""["']?\]?(?: ?: ?[\w&|\[\]' ]{1,30}?(?==)| string)?[ \t]*(?::=|=>|=\s{0,200}+|:)[ \t]*"""
_LEAD = "|".join(
    (
        r"(?:\[\]byte|Buffer\.from|String::from|new String|SecretStr)?\(\s{0,200}+",
        r"""[\w.\[\]"']{1,80}+(?:\([^()\n]{0,80}\))?\s{1,200}+(?:\|\||\?\?|\?:|or)\s{1,200}+""",
        r"""[\w.]{1,40}+\(\s{0,200}+["'][\w.]{1,80}["'],\s{0,200}+(?:default=)?""",  # A fallback.
    )
)
_LITERAL = (
    r"[bru]?(?P<quote>\"{3}|'{3}|[\"'`])\s{0,200}+"
    r"(?P<value>(?:\\.|(?!(?P=quote))[^\\\n]){1,4000}+)(?:\n\s{0,200}+)?(?P=quote)"
)
QUOTED = rf"(?i){_NAME}{_SIGN}(?:{_LEAD})?{_LITERAL}"
# As in `getenv("DB_PASSWORD", "...")`.
AS_DEFAULT = (
    r"(?i)(?:env|environ\.get|env\.fetch|getProperty)\(\s{0,200}+"
    rf"""["'][\w.]{{0,80}}?{_NAME}["'],\s{{0,200}}+(?:default=)?{_LITERAL}"""
)
AFTER_OPTION = rf"""(?i)["']--{_NAME}["'],\s{{0,200}}+{_LITERAL}"""
IN_AUTH_PAIR = (
    rf"""(?i)(?P<name>auth)=?\(\s{{0,200}}+["'][^"'\n]{{1,80}}["'],\s{{0,200}}+{_LITERAL}"""
)
IN_ELEMENT = rf"(?i)<[\w.:-]{{0,40}}?{_NAME}>(?P<value>[^<\n]{{1,4000}}+)</"
SET = rf"(?i)\b(?:set|with)\w{{0,20}}?{_NAME}\(\s{{0,200}}+{_LITERAL}"
BARE = (
    rf"(?im){_NAME}(?P<sign>=|: +| += +)(?P<value>[^\s\"'`;&,()\[\]{{}}<>]{{1,4000}}+)"
    r"(?![(\[{<])"
)
IN_PROSE = (
    r"(?i)\b(?P<name>pass(?:word|phrase)|secret|token|(?:api|access|secret) key)"
    r"(?: (?:for|of|to|on)(?:(?: [\w.@'-]{1,40}){1,6}?(?= is| was|:)|(?: [\w.@-]{1,40}){1,3}?))?"
    r"(?: (?:is|was)(?: now)?:?|:)? "
    r"""["'`]?(?P<value>[^\s"'`]{5,500}[^\s"'`.,;)])"""
)
IN_ARGUMENT = (
    r"""(?i)(--(?:password|token|api-key|secret)[= ]["']?"""
    r"""|\bmysql\w* [^\n]{0,200}?(?<= )-p|\b(?:login|sshpass)\b[^\n]{0,200}? -p ["']?"""
    r"""|\bCookie: \w+=|\[REDACTED\][ ,:]+(?=[\w/+]{40}\b)"""
    r"""| (?:-u|--user) [\w.@-]{1,80}:(?!\d+\s))"""
    r"""([^\s"'-][^\s"']{3,500})"""
)
# On a line that speaks of secrets, a word in both letter cases with digits scattered through it.
TELLING_LINE = (
    r"(?im)^.*?(?:passw|pwd|secret|token|credential|api.?key|auth(?!or)|login|connect).*$"
)
SCRAMBLED_WORD = (
    r"(?<![\w./+-])(?=\w{0,200}[a-z])(?=\w{0,200}[A-Z])[A-Za-z0-9]{10,200}+(?![\w(/+-])"
)
TECHNICAL_TERM = (
    r"(?i)(?:sha|md|base|utf|u?int|float|oauth|ipv?|http|ed|aes|[herp]s|pkcs|argon|pbkdf"
    r"|(?<![a-z0-9])x|(?-i:V))\d+"
)
# As in "the --token flag is optional".
AFTER_AN_OPTIONS_NAME = (
    r"(?:flag|option|argument|parameter|switch|value|with|without|from|when|then|must|should|shall"
    r"|SHALL|MUST|also|only|instead|that|which|takes|accepts|sets|overrides)s?[.,;:)]?"
)
# What follows "password" or "token" in technical writing and in code: a call, a dotted name, a
# format string, a size, or the name of an algorithm or an encoding.
NO_SECRET = (
    r"(?i)[*&]?[a-z_][a-z_.]*+(?:\d?\.[a-z_][\w.]*+$|\(|=%)|\d+-?(?:bit|byte|char|digit)"
    r"|base\d\d[a-z]*(?:-|$)"
    r"|(?:sha|md|argon|pbkdf|aes|utf|oauth|ed|x|rsa|[herp]s|hmac-sha|blake|uuidv?|v)"
    r"-?\d+(?:id|b)?(?:[-/(]|$)"
)
PLACEHOLDER = (
    r"[$%<{*].*|.*(?:\$\{|\{(?:[A-Za-z_][\w.]*)?\}).*|[A-Z]+(?:_[A-Z0-9]+)+|\W+|\[REDACTED\]"
)
REFERENCE = r"[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?|_*[a-z][a-z0-9]*(?:_[a-z0-9]+)+"
SECRET_VARIABLE = r"(?i)SECRET|PASSW(?:OR)?D|(?:TOKEN|APIKEY|_KEY|_PASS|_PAT|CREDENTIALS?)$"
HARMLESS_VALUE = r".{0,7}|[a-z]{0,11}|[~.]?/[\w.-]+/.*"
