"""The standard library's types and functions through which values pass."""

_RESULTS = {
    "T": "get first firstOrNull last lastOrNull single singleOrNull find getOrNull maxBy minBy "
    "maxByOrNull minByOrNull next removeAt removeFirst removeLast",
    "List<T>": "filter filterNot filterNotNull sortedBy sortedByDescending distinct distinctBy "
    "onEach take takeWhile drop dropWhile reversed asReversed toList toMutableList toSet "
    "toTypedArray asSequence iterator orEmpty",
    "Any": "forEach any all none count sumOf indexOfFirst removeAll associate collect",
}
_QUERIES = "\n".join(
    f"fun {name}(f: (T) -> Any): {result}"
    for result, names in _RESULTS.items()
    for name in names.split()
)
PRELUDE = f"""
interface List<T> {{
  val __item__: T
  fun <R> map(f: (T) -> R): List<R>
  fun <R> mapNotNull(f: (T) -> R): List<R>
  fun <R> flatMap(f: (T) -> List<R>): List<R>
  fun <R> mapIndexed(f: (Int, T) -> R): List<R>
  fun <R> filterIsInstance(): List<R>
  fun <K> associateBy(f: (T) -> K): Map<K, T>
  fun <K> groupBy(f: (T) -> K): Map<K, List<T>>
  fun forEachIndexed(f: (Int, T) -> Any)
  fun joinToString(f: (T) -> Any): String
  {_QUERIES}
}}
interface Map<K, V> {{
  val keys: List<K>
  val values: List<V>
  fun get(): V
  fun getValue(): V
  fun getOrPut(): V
  fun remove(): V
}}
fun <T> listOf(item: T): List<T>
fun <K, V> mapOf(): Map<K, V>
fun <T> lazy(f: () -> T): T
fun <T> requireNotNull(value: T): T
fun <T> checkNotNull(value: T): T
""" + "".join(
    f"fun <T> {name}(item: T): List<T>\n"
    for name in ("mutableListOf", "setOf", "mutableSetOf", "arrayOf", "listOfNotNull", "emptyList")
)
_LISTS = "MutableList ArrayList Set MutableSet HashSet LinkedHashSet Collection MutableCollection"
LIKE = dict.fromkeys(f"{_LISTS} Iterable Iterator Sequence Array ArrayDeque Flow".split(), "List")
LIKE |= dict.fromkeys(("MutableMap", "HashMap", "LinkedHashMap"), "Map")
# Whether the lambda gets the receiver as `this`, and whether the result is the receiver.
SCOPE_FUNCTIONS = {
    **dict.fromkeys(("let", "use"), (False, False)),
    **dict.fromkeys(("also", "takeIf", "takeUnless"), (False, True)),
    **dict.fromkeys(("run", "with"), (True, False)),
    "apply": (True, True),
}
CONVERSIONS = {f"to{name}": name for name in ("String", "Int", "Long", "Double", "Float")}
