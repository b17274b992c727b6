"""Valid code that a grammar lacks, and what is parsed in its place. Lengths stay the same."""

TYPESCRIPT = {
    rb"""(<\s*typeof) import\((\s*['"][^'"\n]*['"]\s*)\)(?=\s*>)""": rb"\1_import[\2]",
    rb"\bexport type \*": rb"export      *",
    rb"([<,]\s*)in out (?=\w+\s*[,>=e])": rb"\1in_out_",
    rb"([<,]\s*)(in|out) (?=[A-Z_]\w*\s*(?:[,>=]|extends\b))": rb"\1\2_",
}
