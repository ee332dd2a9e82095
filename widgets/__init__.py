"""Qt parts: values in, signals out. They know no document, thread or file."""
