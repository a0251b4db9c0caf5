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

    /// Empty for a flag or a text.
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
    ($($type:ty: |$name:ident| $value:expr;)*) => {$(
        impl ToValue for $type {
            fn to_value(&self) -> Option<Value> {
                let $name = self;
                Some($value)
            }
        }
    )*};
}

to_value! {
    bool: |flag| Value::Flag(*flag);
    u16: |number| Value::Numbers(vec![f64::from(*number)]);
    u32: |number| Value::Numbers(vec![f64::from(*number)]);
    f32: |number| Value::singles(&[*number]);
    Vec2: |vector| Value::singles(vector.as_ref());
    Vec3: |vector| Value::singles(vector.as_ref());
    DVec3: |vector| Value::Numbers(vector.to_array().into());
    UVec2: |size| Value::Text(format!("{}x{}", size.x, size.y));
    String: |text| Value::text(text);
    [u8; 3]: |srgb| Value::Text(format!("{:02x}{:02x}{:02x}", srgb[0], srgb[1], srgb[2]));
    Environment: |environment| match environment {
        Environment::File(path) => Value::Text(path.display().to_string()),
        built_in => Value::Text(built_in.name()),
    };
    Background: |background| match background {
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
