"""How each rule system is put into words and forms: a package for each."""
