"""Questions about the code as a whole: its areas, landmarks, inventories and import rules."""
