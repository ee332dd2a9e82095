"""Tables as people save them."""


class Table:
    name: str
