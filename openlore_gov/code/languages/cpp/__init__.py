"""C++, and every `.h` file."""
