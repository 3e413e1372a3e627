"""The integer program: its definition, its interpreter and its C."""
