use crate::ParameterError;

/// Primitive polynomials of degree 3 to 16: the ones of the published tables of BCH codes.
const POLYNOMIALS: [u32; 14] = [
    0xb, 0x13, 0x25, 0x43, 0x89, 0x11d, 0x211, 0x409, 0x805, 0x1053, 0x201b, 0x4443, 0x8003,
    0x1100b,
];

/// The field GF(2^m), for m from 3 to 16.
///
/// ```
/// let field = biokey_ecc::Field::new(8)?;
/// assert_eq!(field.mul(0x80, 2), 0x1d);
/// assert_eq!(field.mul(0x53, field.inverse(0x53)), 1);
/// # Ok::<(), biokey_ecc::ParameterError>(())
/// ```
///
/// An element is a `u16` whose bit `i` is the coefficient of α^i, so α is 2 and addition is `^`.
/// Bits from m up are ignored. There are no tables, and the time taken depends on no element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    degree: u32,
}

impl Field {
    /// The field of 2^`degree` elements.
    pub const fn new(degree: u32) -> Result<Self, ParameterError> {
        match degree {
            ..3 => Err(ParameterError::Degree { nearest: 3 }),
            3..=16 => Ok(Self { degree }),
            _ => Err(ParameterError::Degree { nearest: 16 }),
        }
    }

    /// m.
    pub const fn degree(self) -> u32 {
        self.degree
    }

    /// The primitive polynomial of which α is a root; bit `i` is the coefficient of x^i.
    pub const fn polynomial(self) -> u32 {
        POLYNOMIALS[self.degree as usize - 3]
    }

    /// The product.
    pub const fn mul(self, a: u16, b: u16) -> u16 {
        let (a, b, polynomial) = (a as u32 & self.units() as u32, b as u32, self.polynomial());
        let mut product = 0;
        let mut bit = self.degree;
        while bit > 0 {
            bit -= 1;
            product = (product << 1) ^ ((product >> (self.degree - 1)) * polynomial);
            product ^= (b >> bit & 1) * a;
        }
        product as u16
    }

    /// `base` to the power `exponent`. The time taken depends on the exponent.
    pub const fn pow(self, mut base: u16, mut exponent: u32) -> u16 {
        let mut power = 1;
        while exponent > 0 {
            if exponent & 1 == 1 {
                power = self.mul(power, base);
            }
            base = self.mul(base, base);
            exponent >>= 1;
        }
        power
    }

    /// The multiplicative inverse, and zero for zero.
    pub const fn inverse(self, a: u16) -> u16 {
        self.pow(a, self.units() as u32 - 1)
    }

    /// 2^m - 1, the number of nonzero elements.
    pub(crate) const fn units(self) -> usize {
        (u32::MAX >> (32 - self.degree)) as usize
    }

    /// The smallest field with at least `elements` elements, or else the largest.
    #[cfg(any(feature = "bch", feature = "goppa"))]
    pub(crate) const fn holding(elements: usize) -> Self {
        let mut field = Self { degree: 3 };
        while field.degree < 16 && field.units() + 1 < elements {
            field.degree += 1;
        }
        field
    }
}
