"""The standard library's types through which values pass."""

ARROW = "__arrow__"  # What `->` and `*` reach. Anything without it is a plain pointer.
INDEX = "__index__"

_LIKE = {
    "unique_ptr<T>": "shared_ptr weak_ptr auto_ptr optional reference_wrapper",
    "vector<T>": "list forward_list deque array span set multiset unordered_set queue stack "
    "priority_queue initializer_list",
    "map<T, U>": "multimap unordered_map unordered_multimap",
}
PRELUDE = """
template <class T> struct __array { T __item__, __index__, __arrow__; };
template <class T> struct __iterator { T __arrow__; };
template <class T, class U> struct pair { T first; U second; };
template <class T> struct atomic { T load(...); T exchange(...); };
template <class T> struct unique_ptr {
  T __arrow__, __index__;
  T get(); T release(); T value(); T value_or(...); unique_ptr<T> lock();
};
template <class T> struct vector {
  typedef __iterator<T> iterator, const_iterator, reverse_iterator, const_reverse_iterator;
  T __item__, __index__;
  T at(...); T front(); T back(); T top(); T data(); T emplace_back(...);
  iterator begin(); iterator end(); iterator cbegin(); iterator rbegin();
  iterator find(...); iterator erase(...); iterator lower_bound(...); iterator upper_bound(...);
};
template <class T, class U> struct map {
  typedef __iterator<pair<T, U>> iterator, const_iterator, reverse_iterator;
  pair<T, U> __item__;
  U __index__;
  U at(...);
  iterator begin(); iterator end(); iterator cbegin(); iterator rbegin();
  iterator find(...); iterator erase(...); iterator lower_bound(...); iterator upper_bound(...);
};
template <class T> using function = T;
template <class T> T move(T value);
template <class T> T forward(T value);
template <class T> T find(T first, ...);
template <class T> T find_if(T first, ...);
template <class T> T lower_bound(T first, ...);
template <class T> T upper_bound(T first, ...);
""" + "".join(
    f"template <class T, class U> using {name} = {model};\n"
    for model, names in _LIKE.items()
    for name in names.split()
)
