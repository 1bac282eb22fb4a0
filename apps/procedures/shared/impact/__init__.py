"""What a provision or a change does, and to whom. It is worked out once, before anyone is asked."""
