"""What GMs and players fill in. A form checks what was typed; services check it against the combat."""
