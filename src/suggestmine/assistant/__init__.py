"""Work with the user's own language model. Nothing else in the product needs one."""
