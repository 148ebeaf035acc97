//! Rust's operators, and the comparisons, for variables, expressions and formulas.

use std::iter::Sum;
use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Sub, SubAssign};

use super::{Expr, Formula, Relation, Var};

impl<T: Into<Expr>> AddAssign<T> for Expr {
    fn add_assign(&mut self, other: T) {
        self.add_scaled(&other.into(), 1.0);
    }
}

impl<T: Into<Expr>> SubAssign<T> for Expr {
    fn sub_assign(&mut self, other: T) {
        self.add_scaled(&other.into(), -1.0);
    }
}

impl<T: Into<Expr>> Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(items: I) -> Expr {
        items.fold(Expr::default(), Add::add)
    }
}

fn plus(mut left: Expr, right: Expr) -> Expr {
    left += right;
    left
}

fn minus(mut left: Expr, right: Expr) -> Expr {
    left -= right;
    left
}

fn product(left: Expr, right: Expr) -> Expr {
    left.times(right).unwrap_or_else(Expr::from)
}

/// One operator, with an expression, a variable, a formula or a number on its left.
macro_rules! arithmetic {
    ($operator:ident, $method:ident, $function:ident) => {
        arithmetic!($operator, $method, $function, operands: Expr, Var, Formula);
    };
    ($operator:ident, $method:ident, $function:ident, operands: $($operand:ty),*) => {$(
        impl<T: Into<Expr>> $operator<T> for $operand {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                $function(self.into(), other.into())
            }
        }
        impl $operator<$operand> for f64 {
            type Output = Expr;
            fn $method(self, other: $operand) -> Expr {
                $function(self.into(), other.into())
            }
        }
        impl $operator<$operand> for i32 {
            type Output = Expr;
            fn $method(self, other: $operand) -> Expr {
                $function(self.into(), other.into())
            }
        }
    )*};
}

arithmetic!(Add, add, plus);
arithmetic!(Sub, sub, minus);
arithmetic!(Mul, mul, product);

/// A method for each relation, with the words for its documentation.
macro_rules! comparisons {
    ($($method:ident $relation:ident $words:literal),*) => {$(
        #[doc = concat!("This is ", $words, " `other`.")]
        pub fn $method(self, other: impl Into<Expr>) -> Formula {
            Formula::compare(self.into(), Relation::$relation, other.into())
        }
    )*};
}

/// The comparisons, negation, and division by a number with its remainder.
macro_rules! numeric {
    ($($operand:ty),*) => {$(
        impl $operand {
            comparisons!(
                le Le "at most", lt Lt "less than", ge Ge "at least", gt Gt "more than",
                equals Eq "equal to", differs Ne "not equal to"
            );
        }
        impl Neg for $operand {
            type Output = Expr;
            fn neg(self) -> Expr {
                Expr::from(self).map_numbers(|a| -a)
            }
        }
        impl<T: Into<f64>> Div<T> for $operand {
            type Output = Expr;
            fn div(self, divisor: T) -> Expr {
                let divisor = divisor.into();
                Expr::from(self).map_numbers(|a| a / divisor)
            }
        }

        impl<T: Into<f64>> Rem<T> for $operand {
            type Output = Expr;
            fn rem(self, divisor: T) -> Expr {
                Expr::from(self).modulo(divisor.into()).unwrap_or_else(Expr::from)
            }
        }
    )*};
}

numeric!(Expr, Var);

/// `!`, `&`, `|` and `^`.
macro_rules! logical {
    ($($operand:ty),*) => {$(
        impl Not for $operand {
            type Output = Formula;
            fn not(self) -> Formula {
                Formula::from(self).signed(false)
            }
        }
        impl<T: Into<Formula>> BitAnd<T> for $operand {
            type Output = Formula;
            fn bitand(self, other: T) -> Formula {
                Formula::all([Formula::from(self), other.into()])
            }
        }
        impl<T: Into<Formula>> BitOr<T> for $operand {
            type Output = Formula;
            fn bitor(self, other: T) -> Formula {
                Formula::any([Formula::from(self), other.into()])
            }
        }
        impl<T: Into<Formula>> BitXor<T> for $operand {
            type Output = Formula;
            fn bitxor(self, other: T) -> Formula {
                !Formula::from(self).iff(other)
            }
        }
    )*};
}

logical!(Formula, Var);

impl Var {
    /// If this binary variable is 1, `consequence` is true.
    pub fn implies(self, consequence: impl Into<Formula>) -> Formula {
        Formula::from(self).implies(consequence)
    }

    /// This binary variable is 1 exactly when `other` is true.
    pub fn iff(self, other: impl Into<Formula>) -> Formula {
        Formula::from(self).iff(other)
    }
}
