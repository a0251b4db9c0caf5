//! naga's validation errors in a shader writer's words. naga's own name expressions and types by their handles.

use naga::{
    Expression, Function, Handle, Module, Span, Type, WithSpan,
    common::wgsl::TypeContext,
    front::Typifier,
    proc::ResolveContext,
    valid::{CallError, ExpressionError, FunctionError, ValidationError},
};

pub struct Fault {
    /// The narrowest first.
    pub spans: Vec<Span>,
    pub message: String,
}

pub fn explain(module: &Module, error: &WithSpan<ValidationError>) -> Fault {
    let mut spans: Vec<_> = error.spans().map(|&(span, _)| span).collect();
    let message = match error.as_inner() {
        ValidationError::Function { handle, source, .. } => {
            // The first span is the whole function's. naga adds the statement's before any operand's, which may have
            // been written on an earlier line.
            spans.rotate_left(1);
            InFunction { module, function: &module.functions[*handle] }.explain(source)
        }
        _ => "this declaration is not valid WGSL".to_owned(),
    };
    Fault { spans, message }
}

/// As in `(corner: ptr<function, Corner>)`.
pub fn signature(module: &Module, function: &Function) -> String {
    let argument = |argument: &naga::FunctionArgument| {
        format!("{}: {}", argument.name.as_deref().unwrap_or("_"), type_name(module, argument.ty))
    };
    let arguments: Vec<_> = function.arguments.iter().map(argument).collect();
    let result =
        function.result.as_ref().map_or(String::new(), |result| format!(" -> {}", type_name(module, result.ty)));
    format!("({}){result}", arguments.join(", "))
}

fn type_name(module: &Module, ty: Handle<Type>) -> String {
    module.to_ctx().type_to_string(ty)
}

struct InFunction<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl InFunction<'_> {
    fn explain(&self, error: &FunctionError) -> String {
        match error {
            FunctionError::Expression { handle, source } => self.explain_expression(*handle, source),
            FunctionError::InvalidStoreTypes { pointer, value } => {
                format!("cannot assign {} to {}", self.type_of(*value), self.type_of(*pointer))
            }
            FunctionError::InvalidStorePointer(_) => "this cannot be assigned to".to_owned(),
            FunctionError::InvalidIfType(condition) => {
                format!("a condition must be bool, not {}", self.type_of(*condition))
            }
            FunctionError::InvalidReturnType { expression, expected_ty } => {
                let found = expression.map_or("nothing".to_owned(), |expression| self.type_of(expression));
                let due = expected_ty.map_or("nothing".to_owned(), |ty| type_name(self.module, ty));
                format!("it returns {found}, and must return {due}")
            }
            FunctionError::InvalidCall { function, error } => {
                let called = &self.module.functions[*function];
                let declaration =
                    format!("`{}{}`", called.name.as_deref().unwrap_or_default(), signature(self.module, called));
                match error {
                    CallError::ArgumentType { index, seen_expression, .. } => {
                        format!("argument {} of {declaration} cannot be {}", index + 1, self.type_of(*seen_expression))
                    }
                    CallError::ArgumentCount { required, seen } => {
                        format!("{declaration} takes {required} arguments, not {seen}")
                    }
                    _ => format!("this is not a valid call of {declaration}"),
                }
            }
            _ => "this statement is not valid WGSL".to_owned(),
        }
    }

    fn explain_expression(&self, expression: Handle<Expression>, error: &ExpressionError) -> String {
        match (&self.function.expressions[expression], error) {
            (&Expression::Binary { left, right, .. }, _) => {
                format!("this operator cannot take {} and {}", self.type_of(left), self.type_of(right))
            }
            (&Expression::Unary { expr, .. }, _) => format!("this operator cannot take {}", self.type_of(expr)),
            (&Expression::Math { arg, arg1, arg2, arg3, .. }, _) => {
                format!(
                    "this function cannot take {}",
                    self.types_of([Some(arg), arg1, arg2, arg3].into_iter().flatten())
                )
            }
            (&Expression::Select { reject, accept, condition }, _) => {
                format!("select cannot take {}", self.types_of([reject, accept, condition]))
            }
            (Expression::Compose { ty, components }, _) => {
                format!("cannot make {} of {}", type_name(self.module, *ty), self.types_of(components.iter().copied()))
            }
            (_, ExpressionError::IndexOutOfBounds(..) | ExpressionError::NegativeIndex(_)) => {
                "the index is out of bounds".to_owned()
            }
            _ => "the types in this expression do not fit".to_owned(),
        }
    }

    fn types_of(&self, expressions: impl IntoIterator<Item = Handle<Expression>>) -> String {
        expressions.into_iter().map(|expression| self.type_of(expression)).collect::<Vec<_>>().join(", ")
    }

    /// For a place that can be assigned to, that of its value.
    fn type_of(&self, expression: Handle<Expression>) -> String {
        let context =
            ResolveContext::with_locals(self.module, &self.function.local_variables, &self.function.arguments);
        let mut typifier = Typifier::new();
        if typifier.grow(expression, &self.function.expressions, &context).is_err() {
            return "this value".to_owned();
        }
        let resolution = &typifier[expression];
        let pointee = resolution.inner_with(&self.module.types).pointer_base_type();
        self.module.to_ctx().type_resolution_to_string(pointee.as_ref().unwrap_or(resolution))
    }
}
