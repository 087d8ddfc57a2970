"""How much one request may ask for."""

from typing import Any, NamedTuple

import graphql

from runtime.errors import BadInputError, LimitError

MAX_REQUEST_MEGABYTES = 2
MAX_UPLOAD_MEGABYTES = 1024
MAX_TOKENS = 5000
MAX_BRACKET_DEPTH = 64
MAX_FRAGMENTS = 60
MAX_DEPTH = 16
MAX_FIELDS = 500
MAX_ALIASES = 50
MAX_PAGE = 1000
MAX_RESULTS = 20_000
MAX_VALUES = 200_000
MAX_CHARACTERS = 20_000
MAX_LISTED = 10_000

_OPENING = (graphql.TokenKind.BRACE_L, graphql.TokenKind.BRACKET_L)
_CLOSING = (graphql.TokenKind.BRACE_R, graphql.TokenKind.BRACKET_R)


def check_page(first: int) -> None:
    if first > MAX_PAGE:
        raise LimitError(f"`first` is above {MAX_PAGE}.", "Ask for several pages.")
    if first < 0:
        raise BadInputError("`first` is negative.", "Use 0 or more.")


def check_variables(variables: object) -> None:
    unchecked = [variables]
    while unchecked:
        value = unchecked.pop()
        if isinstance(value, str):
            _check_length(value)
        elif isinstance(value, dict):
            unchecked += value.values()
        elif isinstance(value, list):
            if len(value) > MAX_LISTED:
                raise LimitError(f"A list holds more than {MAX_LISTED:,} items.", "Send fewer at a time.")
            # Only frames are lists of lists, and they have limits of their own.
            unchecked += (item for item in value if not isinstance(item, list))


def _check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"A text is longer than {MAX_CHARACTERS:,} characters.", "Shorten it.")


def check_text(text: str) -> None:
    """Refuse a query that would keep the parser busy or exhaust its stack."""
    lexer, depth, fragments = graphql.Lexer(graphql.Source(text)), 0, 0
    for _ in range(MAX_TOKENS):
        token = lexer.advance()
        depth += (token.kind in _OPENING) - (token.kind in _CLOSING)
        fragments += token.value == "fragment" and depth == 0
        _check_length(token.value or "")
        if depth > MAX_BRACKET_DEPTH:
            raise _refusal(f"The query nests deeper than {MAX_DEPTH} levels.")
        if fragments > MAX_FRAGMENTS:
            raise _refusal(f"The query has more than {MAX_FRAGMENTS} fragments.")
        if token.kind is graphql.TokenKind.EOF:
            return
    raise _refusal(f"The query is longer than {MAX_TOKENS} words and signs.")


class Shape(NamedTuple):
    depth: int = 0
    fields: int = 0
    aliases: int = 0


class ShapeLimits(graphql.ValidationRule):
    """Measure each operation and fragment, with the fragments in it expanded."""

    def __init__(self, context: graphql.ValidationContext) -> None:
        super().__init__(context)
        self._fragments: dict[str, Shape] = {}

    def enter_operation_definition(self, definition: graphql.ExecutableDefinitionNode, *_: Any) -> None:
        shape = self._measure(definition.selection_set)
        for size, limit, complaint in (
            (shape.depth, MAX_DEPTH, f"nests deeper than {MAX_DEPTH} levels"),
            (shape.fields, MAX_FIELDS, f"selects more than {MAX_FIELDS} fields"),
            (shape.aliases, MAX_ALIASES, f"has more than {MAX_ALIASES} aliases"),
        ):
            if size > limit:
                self.report_error(_refusal(f"The query {complaint}."))

    enter_fragment_definition = enter_operation_definition

    def _measure(self, selections: graphql.SelectionSetNode | None) -> Shape:
        parts = [self._measure_one(selection) for selection in selections.selections] if selections else []
        depths, fields, aliases = zip(*parts, Shape(), strict=True)
        return Shape(max(depths), sum(fields), sum(aliases))

    def _measure_one(self, selection: graphql.SelectionNode) -> Shape:
        if isinstance(selection, graphql.FieldNode):
            inner = self._measure(selection.selection_set)
            # The standard introspection query is deep, and GraphQL's own rules bound it.
            depth = 0 if selection.name.value.startswith("__") else inner.depth + 1
            return Shape(depth, inner.fields + 1, inner.aliases + (selection.alias is not None))
        if isinstance(selection, graphql.InlineFragmentNode):
            return self._measure(selection.selection_set)
        assert isinstance(selection, graphql.FragmentSpreadNode)
        name = selection.name.value
        if name not in self._fragments:
            # A cycle counts for nothing here. Another rule reports it.
            self._fragments[name] = Shape()
            if fragment := self.context.get_fragment(name):
                self._fragments[name] = self._measure(fragment.selection_set)
        return self._fragments[name]


def _refusal(cause: str) -> graphql.GraphQLError:
    return graphql.GraphQLError(cause, original_error=LimitError(cause, "Split it into smaller queries."))
