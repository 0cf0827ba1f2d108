//! Which form a language takes for a count: the C expression in a PO file's `Plural-Forms`.

/// The longest rule in use, Arabic's, has under 100 characters. This bounds how deep one can nest.
const MAX_LENGTH: usize = 400;

type Operator = fn(u64, u64) -> u64;

/// From the loosest to the tightest. Within a level, an operator comes before any that it starts with.
const LEVELS: [&[(&str, Operator)]; 6] = [
    &[("||", |a, b| (a != 0 || b != 0).into())],
    &[("&&", |a, b| (a != 0 && b != 0).into())],
    &[("==", |a, b| (a == b).into()), ("!=", |a, b| (a != b).into())],
    &[
        ("<=", |a, b| (a <= b).into()),
        (">=", |a, b| (a >= b).into()),
        ("<", |a, b| (a < b).into()),
        (">", |a, b| (a > b).into()),
    ],
    &[("+", u64::wrapping_add), ("-", u64::wrapping_sub)],
    &[
        ("*", u64::wrapping_mul),
        ("/", |a, b| a.checked_div(b).unwrap_or(0)),
        ("%", |a, b| a.checked_rem(b).unwrap_or(0)),
    ],
];

#[derive(Clone, Debug)]
pub(crate) struct PluralRule {
    pub(crate) forms: usize,
    expression: String,
}

/// English's, which is also what gettext assumes of a file that names none.
impl Default for PluralRule {
    fn default() -> Self {
        Self { forms: 2, expression: "n!=1".into() }
    }
}

impl PluralRule {
    /// From a text such as `nplurals=2; plural=(n != 1);`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text: String = text.split_whitespace().collect();
        let field = |name: &str| text.split(';').find_map(|field| field.strip_prefix(name));
        let forms = field("nplurals=")?.parse().ok().filter(|forms| (1..=16).contains(forms))?;
        let rule = Self { forms, expression: field("plural=").filter(|it| it.len() <= MAX_LENGTH)?.into() };
        (0..=1000).all(|count| rule.evaluate(count).is_some_and(|form| form < forms as u64)).then_some(rule)
    }

    /// The index of the form for a count.
    pub(crate) fn form(&self, count: u64) -> usize {
        self.evaluate(count).unwrap_or(0) as usize
    }

    fn evaluate(&self, count: u64) -> Option<u64> {
        let mut reader = Expression { rest: &self.expression, count };
        reader.choice().filter(|_| reader.rest.is_empty())
    }
}

/// It is worked out as it is read.
struct Expression<'a> {
    rest: &'a str,
    count: u64,
}

impl Expression<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn choice(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Some(condition);
        }
        let then = self.choice().filter(|_| self.take(":"))?;
        self.choice().map(|otherwise| if condition != 0 { then } else { otherwise })
    }

    fn binary(&mut self, level: usize) -> Option<u64> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut value = self.binary(level + 1)?;
        while let Some((_, operator)) = operators.iter().find(|(token, _)| self.take(token)) {
            value = operator(value, self.binary(level + 1)?);
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.take("n") {
            Some(self.count)
        } else if self.take("!") {
            self.operand().map(|value| (value == 0).into())
        } else if self.take("(") {
            self.choice().filter(|_| self.take(")"))
        } else {
            let digits;
            (digits, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
            digits.parse().ok()
        }
    }
}
