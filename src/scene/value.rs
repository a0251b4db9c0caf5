//! A setting's or a property's value, in a form that a scene file or a command line can hold.

use glam::{DVec3, UVec2, Vec2, Vec3};

use super::settings::{Background, Choice, Environment};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Numbers(Vec<f64>),
    Flag(bool),
    Text(String),
}

impl Value {
    /// Each by its shortest decimal form, so that 0.1 is not written as 0.10000000149.
    pub fn singles(numbers: &[f32]) -> Self {
        Self::Numbers(numbers.iter().map(|number| number.to_string().parse().expect("a number")).collect())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    /// As it is typed after a flag.
    pub fn typed(&self) -> String {
        match self {
            Self::Numbers(numbers) => numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(","),
            Self::Flag(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
            Self::Text(text) => text.clone(),
        }
    }
}

pub trait ToValue {
    /// `None` where there is nothing to write.
    fn to_value(&self) -> Option<Value>;
}

macro_rules! to_value {
    ($($type:ty: |$it:ident| $value:expr;)*) => {$(
        impl ToValue for $type {
            fn to_value(&self) -> Option<Value> {
                let $it = self;
                Some($value)
            }
        }
    )*};
}

to_value! {
    bool: |it| Value::Flag(*it);
    u16: |it| Value::Numbers(vec![f64::from(*it)]);
    u32: |it| Value::Numbers(vec![f64::from(*it)]);
    f32: |it| Value::singles(&[*it]);
    Vec2: |it| Value::singles(it.as_ref());
    Vec3: |it| Value::singles(it.as_ref());
    DVec3: |it| Value::Numbers(it.to_array().into());
    UVec2: |it| Value::Text(format!("{}x{}", it.x, it.y));
    String: |it| Value::text(it);
    [u8; 3]: |it| Value::Text(format!("{:02x}{:02x}{:02x}", it[0], it[1], it[2]));
    Environment: |it| Value::Text(if let Environment::File(path) = it { path.display().to_string() } else { it.name() });
    Background: |it| match it {
        Background::Environment => Value::text("environment"),
        Background::Transparent => Value::text("transparent"),
        Background::Color(codes) => codes.to_value()?,
    };
}

impl<T: Choice> ToValue for T {
    fn to_value(&self) -> Option<Value> {
        Some(Value::text(self.name()))
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }
}
