""".NET's types through which values pass."""

_QUERY_RESULTS = {
    "T": "First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Find MinBy "
    "MaxBy Peek Pop Dequeue",
    "Task<T>": "FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync",
    "IEnumerable<T>": "Where OrderBy OrderByDescending ThenBy Distinct Concat Union Except "
    "Skip Take SkipWhile TakeWhile Reverse Append AsEnumerable",
    "object": "Any All Count Sum Min Max ForEach RemoveAll",
}
_SUBTYPES = {
    ("IEnumerable", "T"): "IReadOnlyCollection IQueryable IAsyncEnumerable IEnumerator Span "
    "ReadOnlySpan",
    ("IReadOnlyCollection", "T"): "ICollection Queue Stack ConcurrentQueue",
    ("ICollection", "T"): "IReadOnlyList ISet LinkedList",
    ("IReadOnlyList", "T"): "IList",
    ("IList", "T"): "Array List Collection ImmutableArray ImmutableList",
    ("ISet", "T"): "HashSet SortedSet",
    ("IDictionary", "K, V"): "IReadOnlyDictionary",
    ("IReadOnlyDictionary", "K, V"): "Dictionary ConcurrentDictionary SortedDictionary",
    ("Task", "T"): "ValueTask",
    ("Lazy", "T"): "IOptions ThreadLocal AsyncLocal",
}
_QUERIES = "\n".join(
    f"{result} {name}(Func<T, object> f = null);"
    for result, names in _QUERY_RESULTS.items()
    for name in names.split()
)
PRELUDE = f"""
interface IEnumerable<T> {{
  T __item__ {{ get; }} T Current {{ get; }} T this[int i] {{ get; }}
  IEnumerable<T> GetEnumerator();
  IEnumerable<R> Select<R>(Func<T, R> f);
  IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> f);
  IEnumerable<R> OfType<R>(); IEnumerable<R> Cast<R>();
  Task<List<T>> ToListAsync(); List<T> ToList(); T[] ToArray();
  IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> f);
  Dictionary<K, T> ToDictionary<K>(Func<T, K> f);
  {_QUERIES}
}}
interface IDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {{
  V this[K key] {{ get; }} ICollection<K> Keys {{ get; }} ICollection<V> Values {{ get; }}
  bool TryGetValue(K key, out V value); V GetValueOrDefault(); V GetOrAdd();
}}
class KeyValuePair<K, V> {{ K Key {{ get; }} V Value {{ get; }} }}
interface IGrouping<K, T> : IEnumerable<T> {{ K Key {{ get; }} }}
class Lazy<T> {{ T Value {{ get; }} }}
class Task<T> {{ T __awaited__ {{ get; }} T Result {{ get; }} Task<T> ConfigureAwait(); }}
""" + "\n".join(
    f"class {name}<{variables}> : {base}<{variables}> {{}}"
    for (base, variables), names in _SUBTYPES.items()
    for name in names.split()
)
