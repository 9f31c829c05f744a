"""The description of the C API. api.json holds these records field for field, and docs/bindings.md explains them."""

from dataclasses import dataclass, field

# A size or an offset, for pointers of "32" and of "64" bits.
Bytes = dict[str, int]


@dataclass
class Type:
    """`name` is "function" where C spells out a signature. `const` is that of the innermost type."""

    name: str
    const: bool = False
    pointers: int = 0
    length: int | None = None
    result: "Type | None" = None
    parameters: "list[Type] | None" = None


@dataclass
class Declaration:
    name: str
    header: str
    doc: str


@dataclass
class Constant(Declaration):
    type: Type
    value: int | float | list[int]


@dataclass
class Enumerator:
    name: str
    doc: str
    value: int


@dataclass
class Enum(Declaration):
    values: list[Enumerator]


@dataclass
class Alias(Declaration):
    type: Type


@dataclass
class Field:
    name: str
    doc: str
    type: Type
    offset: Bytes
    size: Bytes


@dataclass
class Struct(Declaration):
    can_grow: bool
    size: Bytes
    fields: list[Field]


@dataclass
class Parameter:
    name: str
    type: Type


@dataclass
class Function(Declaration):
    inline: bool
    exported: bool
    result: Type
    parameters: list[Parameter]


@dataclass
class Api:
    constants: list[Constant] = field(default_factory=list)
    enums: list[Enum] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    opaque: list[Declaration] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)

    def find_struct(self, name: str) -> Struct | None:
        return next((struct for struct in self.structs if struct.name == name), None)

    def can_grow(self, name: str) -> bool:
        struct = self.find_struct(name)
        return struct is not None and struct.can_grow

    def resolve(self, type: Type) -> Type:
        """The same type without its alias, if it has one."""
        for alias in self.aliases:
            if alias.name == type.name:
                return self.resolve(Type(alias.type.name, type.const, type.pointers + alias.type.pointers, type.length))
        return type
