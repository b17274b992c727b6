"""Models of the types in Java's standard library through which values pass."""

PRELUDE = """
interface Function<A, R> { R apply(A a); }
interface BiFunction<A, B, R> { R apply(A a, B b); }
interface Supplier<R> { R get(); R call(); }
interface Class<T> { T $__provided__ = null; T cast(); T newInstance(); }
interface List<T> {
  T $__item__ = null;
  T get(); T next(); T poll(); T pop(); T peek(); T take(); T remove(); T join();
  T getFirst(); T getLast(); T orElse(); T orElseGet(); T orElseThrow();
  List<T> iterator(); List<T> stream(); List<T> subList(); List<T> toList(); List<T> collect();
  List<T> findFirst(); List<T> findAny(); List<T> distinct(); List<T> limit();
  List<T> sorted(BiFunction<T, T, ?> f); List<T> filter(Function<T, ?> f);
  <R> List<R> map(Function<T, R> f); <R> List<R> flatMap(Function<T, List<R>> f);
  void forEach(Function<T, ?> f); void ifPresent(Function<T, ?> f); void removeIf(Function<T, ?> f);
  void anyMatch(Function<T, ?> f); void allMatch(Function<T, ?> f);
  void noneMatch(Function<T, ?> f);
  <E> List<E> of(E item); <E> List<E> ofNullable(E item);
}
interface Entry<K, V> { K getKey(); V getValue(); }
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); }
  V get(); V remove(); V put(); V getOrDefault(); V computeIfAbsent();
  List<K> keySet(); List<V> values(); List<Entry<K, V>> entrySet();
  void forEach(BiFunction<K, V, ?> f);
}
interface Objects { <T> T requireNonNull(T value); }
"""
# The library's types that hold or hand over values, by the prelude's type that stands for them.
_MODELLED_AS = {
    "List": "List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet Collection "
    "Iterable Iterator Queue Deque ArrayDeque BlockingQueue Stack Stream Optional Future "
    "CompletableFuture AtomicReference ThreadLocal WeakReference CopyOnWriteArrayList",
    "Map": "Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap EnumMap",
    "Function": "Function Consumer Predicate UnaryOperator",
    "BiFunction": "BiFunction BiConsumer BiPredicate",
    "Supplier": "Supplier Callable",
    "Entry": "Entry",
    "Objects": "Objects",
}
PRELUDE_NAMES = {name: model for model, names in _MODELLED_AS.items() for name in names.split()}
