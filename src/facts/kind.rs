//! The vocabulary of the tree.

/// Each comment lists the node's children. `Missing` stands in for an absent child that has siblings after it.
///
/// Parentheses, `!`, `satisfies` and casts have no node. Types are not children: see [`Node::annotation`].
///
/// [`Node::annotation`]: super::Node::annotation
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Missing,
    /// Statements. Also a TypeScript namespace.
    Module,

    /// A variable, where it is declared or used.
    Ident,
    /// A property's key, written without quotes.
    Name,
    This,
    Super,
    Null,
    True,
    False,
    Number,
    /// A string, a template without substitutions, or the text between a template's substitutions.
    Text,
    Regex,
    /// `Text` and expressions in turn, with `Text` first and last.
    Template,
    /// Tag, `Template` or `Text`.
    Tagged,
    /// Elements.
    Array,
    /// `Property` and `Spread`. Also an enum.
    Object,
    /// Key, value, decorators: in an object, a class, a pattern or a type. A method's value is a `Function`.
    Property,
    /// Argument. In a pattern, the rest.
    Spread,
    /// Parameters, body.
    Function,
    /// Superclass, then `Decorator`, `Property` and static `Block`.
    Class,
    /// Expression.
    Decorator,
    /// Object. The name is the node's own.
    Member,
    /// Object, key.
    Index,
    /// Callee, arguments.
    Call,
    /// Callee, arguments.
    New,
    /// Specifier: `import(…)`, `require(…)` or `import x = require(…)`.
    Require,
    /// Operand.
    Await,
    /// Operand.
    Unary,
    /// Operand of `++` or `--`.
    Update,
    /// Left, right. `&&`, `||` and `??` too.
    Binary,
    /// Target, value.
    Assign,
    /// Test, consequent, alternate.
    Conditional,
    /// Expressions.
    Sequence,
    /// Syntax with no meaning for pwlint, such as JSX and `yield`: the expressions inside it.
    Other,

    /// `Property` and `Spread`.
    ObjectPattern,
    /// Patterns.
    ArrayPattern,
    /// Pattern, default value.
    Default,

    /// `Declarator`s: a `const`, `let`, `var` or `using` statement.
    Variables,
    /// Pattern, value if any. Functions, classes, enums, namespaces and types are declared by one too.
    Declarator,
    /// Specifier, then an `Imported` for each name: an import, or an export from another module.
    Import,
    /// The name in the other module (`Missing` for the default and the namespace), the local `Ident` if any.
    Imported,
    /// Expression.
    Statement,
    /// Statements.
    Block,
    /// Test, consequent, alternate if any.
    If,
    /// Discriminant, `Case`s.
    Switch,
    /// Test, statements.
    Case,
    /// `Block`, `Catch`, finalizer if any.
    Try,
    /// Pattern, `Block`.
    Catch,
    /// Initialiser, test, update, body.
    For,
    /// `Variables` or pattern, collection, body.
    ForOf,
    /// `Variables` or pattern, object, body.
    ForIn,
    /// Test, body.
    While,
    /// Body, test.
    DoWhile,
    /// Value if any.
    Return,
    /// Value.
    Throw,
    Break,
    Continue,

    /// The type's name as an expression, type arguments.
    TypeName,
    /// The operand of `typeof` as an expression.
    TypeOf,
    /// `Property`s, and the types that an interface extends.
    TypeObject,
    /// The types of a union or an intersection.
    TypeUnion,
    /// Element type.
    TypeArray,
    /// Element types.
    TypeTuple,
    /// Object type, key type.
    TypeIndex,
    /// Return type.
    TypeFunction,
    /// `string`, `number`, `boolean` and the like.
    TypePrimitive,
    /// Types. On a function, a `Declarator` for each type parameter that has a constraint.
    TypeArguments,
}

impl Kind {
    pub fn is_loop(self) -> bool {
        matches!(self, Kind::For | Kind::ForOf | Kind::ForIn | Kind::While | Kind::DoWhile)
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Kind::Null | Kind::True | Kind::False | Kind::Number | Kind::Text | Kind::Regex)
    }
}

/// Of `Unary`, `Binary` and `Assign`. A plain `=` has `None`, and `+=` has `Add`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    None,
    Not,
    TypeOf,
    Void,
    Delete,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    InstanceOf,
    And,
    Or,
    Nullish,
    /// Bitwise operators and `**`.
    Other,
}

impl Operator {
    pub fn is_logical(self) -> bool {
        matches!(self, Operator::And | Operator::Or | Operator::Nullish)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// A type that belongs to its parent but is not one of its children.
        const ANNOTATION = 1;
        /// `Function`.
        const ASYNC = 1 << 1;
        const ARROW = 1 << 2;
        const GENERATOR = 1 << 3;
        /// `Property`.
        const STATIC = 1 << 4;
        const COMPUTED = 1 << 5;
        const GETTER = 1 << 6;
        const SETTER = 1 << 7;
        const SHORTHAND = 1 << 8;
        /// A `Member`, `Index` or `Call` after `?.`.
        const OPTIONAL = 1 << 9;
        /// `Variables` declared with `const`.
        const CONST = 1 << 10;
        /// `Text` whose span includes quotes or backticks.
        const QUOTED = 1 << 11;
        /// An `Ident` that names a type.
        const TYPE = 1 << 12;
        /// An `Ident` that is assigned to.
        const WRITTEN = 1 << 13;
        /// `Imported` with `* as`.
        const NAMESPACE = 1 << 14;
        /// A `Break` or `Continue` with a label.
        const LABELLED = 1 << 15;
    }
}
