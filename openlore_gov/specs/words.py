"""The words of a requirement or a spec, whose digest tells an edit from a change of layout."""

from msgspec import Struct

from openlore_gov.foundation.cache import digest


class Words(Struct, frozen=True, array_like=True):
    """The digest of Markdown is computed lazily, as it takes most of the time of reading a spec.

    Words with the same `key` have the same digest. With no `markdown`, the key is the digest.
    """

    key: str
    markdown: tuple[str, ...] = ()  # There are several texts if requirements share a name.

    @classmethod
    def of_markdown(cls, *texts: str) -> "Words":
        return cls(digest(ascii(texts).encode()), texts)

    def digest(self) -> str:
        """It ignores layout, emphasis, comments and link markers. Acknowledgements store it."""
        if not self.markdown:
            return self.key
        from openlore_gov.specs.markdown import digest_of_words

        total, *others = map(digest_of_words, self.markdown)
        for other in others:
            total = digest(f"{total}{other}".encode())
        return total
