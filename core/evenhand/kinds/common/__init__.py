"""What more than one built-in kind of study is made of."""
