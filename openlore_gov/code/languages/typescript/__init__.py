"""TypeScript and JavaScript, also inside Vue and Svelte files."""
