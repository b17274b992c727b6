"""The regular expressions that recognise secrets, each with an example of what it matches.

They are plain strings, so that each is compiled only when it is needed. Most matches are only
candidates, and `redaction.py` decides whether the value is a secret.
"""

# Tokens whose issuers give them a known prefix.
_TOKENS = "|".join(
    (
        # Anthropic and OpenAI: sk-ant-api03-...
        r"sk-(?=[\w-]{0,200}?[A-Za-z0-9]{16})(?=[\w-]{0,200}?\d)[\w-]{20,}",
        # Stripe: sk_live_..., whsec_...
        r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",
        # GitHub and GitLab: ghp_..., github_pat_..., glpat-...
        r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}|glpat-[\w-]{20,}",
        # AWS: AKIA...
        r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        # Google: AIza..., ya29...., GOCSPX-...
        r"AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}",
        # Slack: xoxb-..., hooks.slack.com/services/...
        r"xox[abeprs]-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
        # npm, Hugging Face, Groq and PyPI: npm_..., hf_..., gsk_..., pypi-AgE...
        r"(?:npm|hf|gsk)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,}",
        # SendGrid: SG.<id>.<secret>
        r"SG\.[\w-]{20,}\.[\w-]{30,}",
        # age: AGE-SECRET-KEY-1...
        r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
        # A JSON Web Token: eyJ<header>.eyJ<payload>.<signature>
        r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*",
    )
)
# One of those tokens, at the start of a word or after a diff's minus sign: ghp_...
TOKEN = rf"(?:(?<![\w-])|(?<=^-)|(?<=:-)|(?<=\\n))(?:{_TOKENS})"
# The first line of a private key: -----BEGIN RSA PRIVATE KEY-----
_BEGIN = r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
# A whole private key: -----BEGIN PRIVATE KEY----- MIIE... -----END PRIVATE KEY-----
KEY_BLOCK = rf"(?s){_BEGIN}((?:(?!-----BEGIN ).){{0,20000}}?)(?=-----END )"
# A private key whose end is cut off: -----BEGIN PRIVATE KEY----- MIIEvQIBADANBgkq
CUT_KEY_BLOCK = (
    rf"{_BEGIN}((?:(?:\\[nr]|\s|[^A-Za-z0-9]|(?:Proc-Type|DEK-Info):.*){{1,40}}+"
    r"[A-Za-z0-9+/=]{16,}+)+)"
)
# A password in a URL: postgres://app:hunter2@db/shop
IN_URL = r"(://[^\s:/@\"']{0,200}:)([^\s/\"']{1,500})(?=@[\w\[])"
# Credentials in an HTTP header: Authorization: Bearer abc123def456
IN_HEADER = r"(\b(?:Bearer|Basic) )([\w.~+/-]{12,}=*)"
# The end of a name that suggests a secret: password, api_key, signingKey
_NAME = (
    r"(?P<name>pass(?:word|wd|phrase)|(?<=[_;])(?:pwd|pass)|secret|token|credentials?"
    r"|(?:api|access|account|auth|encryption|master|private|secret|signing)[_-]?key(?:_base)?)"
)
# What joins a name to its value, with any closing quote or type: `"] = ` or `: str = `
_ASSIGNMENT = (
    r"""["']?\]?(?: ?: ?[\w&|\[\]' ]{1,30}?(?==)| string)?[ \t]*(?::=|=>|=\s{0,200}+|:)[ \t]*"""
)
# Code that may come between the assignment and the string literal.
_BEFORE_LITERAL = "|".join(
    (
        # A conversion: Buffer.from(
        r"(?:\[\]byte|Buffer\.from|String::from|new String|SecretStr)?\(\s{0,200}+",
        # A fallback after an operator: process.env.KEY ||
        r"""[\w.\[\]"']{1,80}+(?:\([^()\n]{0,80}\))?\s{1,200}+(?:\|\||\?\?|\?:|or)\s{1,200}+""",
        # A fallback as an argument: os.getenv("KEY",
        r"""[\w.]{1,40}+\(\s{0,200}+["'][\w.]{1,80}["'],\s{0,200}+(?:default=)?""",
    )
)
# A string literal in any kind of quotes: b"hunter2"
_LITERAL = (
    r"[bru]?(?P<quote>\"{3}|'{3}|[\"'`])\s{0,200}+"
    r"(?P<value>(?:\\.|(?!(?P=quote))[^\\\n]){1,4000}+)(?:\n\s{0,200}+)?(?P=quote)"
)
# A literal that is assigned to such a name: password = "hunter2"
QUOTED = rf"(?i){_NAME}{_ASSIGNMENT}(?:{_BEFORE_LITERAL})?{_LITERAL}"
# The default of an environment variable: getenv("DB_PASSWORD", "hunter2")
AS_DEFAULT = (
    r"(?i)(?:env|environ\.get|env\.fetch|getProperty)\(\s{0,200}+"
    rf"""["'][\w.]{{0,80}}?{_NAME}["'],\s{{0,200}}+(?:default=)?{_LITERAL}"""
)
# An option's value in a list of arguments: ["--password", "hunter2"]
AFTER_OPTION = rf"""(?i)["']--{_NAME}["'],\s{{0,200}}+{_LITERAL}"""
# The second of a user name and a password: auth=("admin", "hunter2")
IN_AUTH_PAIR = (
    rf"""(?i)(?P<name>auth)=?\(\s{{0,200}}+["'][^"'\n]{{1,80}}["'],\s{{0,200}}+{_LITERAL}"""
)
# The text of an XML element: <password>hunter2</password>
IN_ELEMENT = rf"(?i)<[\w.:-]{{0,40}}?{_NAME}>(?P<value>[^<\n]{{1,4000}}+)</"
# The argument of a setter or a builder: setPassword("hunter2")
IN_SETTER = rf"(?i)\b(?:set|with)\w{{0,20}}?{_NAME}\(\s{{0,200}}+{_LITERAL}"
# A value without quotes, as in a .env file or YAML: DB_PASSWORD=hunter2
BARE = (
    rf"(?im){_NAME}(?P<sign>=|: +| += +)(?P<value>[^\s\"'`;&,()\[\]{{}}<>]{{1,4000}}+)"
    r"(?![(\[{<])"
)
# A value in a sentence: the password for staging is hunter2
IN_PROSE = (
    r"(?i)\b(?P<name>pass(?:word|phrase)|secret|token|(?:api|access|secret) key)"
    r"(?: (?:for|of|to|on)(?:(?: [\w.@'-]{1,40}){1,6}?(?= is| was|:)|(?: [\w.@-]{1,40}){1,3}?))?"
    r"(?: (?:is|was)(?: now)?:?|:)? "
    r"""["'`]?(?P<value>[^\s"'`]{5,500}[^\s"'`.,;)])"""
)
# A value on a command line: --password hunter2, mysql -phunter2, curl -u admin:hunter2
IN_ARGUMENT = (
    r"""(?i)(--(?:password|token|api-key|secret)[= ]["']?"""
    r"""|\bmysql\w* [^\n]{0,200}?(?<= )-p|\b(?:login|sshpass)\b[^\n]{0,200}? -p ["']?"""
    r"""|\bCookie: \w+=|\[REDACTED\][ ,:]+(?=[\w/+]{40}\b)"""
    r"""| (?:-u|--user) [\w.@-]{1,80}:(?!\d+\s))"""
    r"""([^\s"'-][^\s"']{3,500})"""
)
# A whole line that mentions secrets, to search for scrambled words: login(user, "a1B2c3D4e5")
LINE_ABOUT_SECRETS = (
    r"(?im)^.*?(?:passw|pwd|secret|token|credential|api.?key|auth(?!or)|login|connect).*$"
)
# Ten or more letters and digits, in both letter cases: a1B2c3D4e5
SCRAMBLED_WORD = (
    r"(?<![\w./+-])(?=\w{0,200}[a-z])(?=\w{0,200}[A-Z])[A-Za-z0-9]{10,200}+(?![\w(/+-])"
)
# A term whose digits do not make a word random: Sha256, Base64, Utf8
TECHNICAL_TERM = (
    r"(?i)(?:sha|md|base|utf|u?int|float|oauth|ipv?|http|ed|aes|[herp]s|pkcs|argon|pbkdf"
    r"|(?<![a-z0-9])x|(?-i:V))\d+"
)
# A word that follows an option in a sentence: "flag" in "the --token flag is optional"
PROSE_AFTER_OPTION = (
    r"(?:flag|option|argument|parameter|switch|value|with|without|from|when|then|must|should|shall"
    r"|SHALL|MUST|also|only|instead|that|which|takes|accepts|sets|overrides)s?[.,;:)]?"
)
# Code, a size or an algorithm after "password" or "token": hash(text), 256-bit, argon2id
NOT_A_SECRET = (
    r"(?i)[*&]?[a-z_][a-z_.]*+(?:\d?\.[a-z_][\w.]*+$|\(|=%)|\d+-?(?:bit|byte|char|digit)"
    r"|base\d\d[a-z]*(?:-|$)"
    r"|(?:sha|md|argon|pbkdf|aes|utf|oauth|ed|x|rsa|[herp]s|hmac-sha|blake|uuidv?|v)"
    r"-?\d+(?:id|b)?(?:[-/(]|$)"
)
# A value that only stands for a secret: ${DB_PASSWORD}, <token>, YOUR_API_KEY
PLACEHOLDER = (
    r"[$%<{*].*|.*(?:\$\{|\{(?:[A-Za-z_][\w.]*)?\}).*|[A-Z]+(?:_[A-Z0-9]+)+|\W+|\[REDACTED\]"
)
# The name of a variable or an attribute: settings.db_password, api_key_2
REFERENCE = r"[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?|_*[a-z][a-z0-9]*(?:_[a-z0-9]+)+"
# The name of an environment variable that holds a secret: GITHUB_TOKEN, DB_PASSWORD
SECRET_VARIABLE = r"(?i)SECRET|PASSW(?:OR)?D|(?:TOKEN|APIKEY|_KEY|_PASS|_PAT|CREDENTIALS?)$"
# Such a variable's value that is too common to redact: true, development, /run/secrets/key
HARMLESS_VALUE = r".{0,7}|[a-z]{0,11}|[~.]?/[\w.-]+/.*"
