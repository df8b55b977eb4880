//! One pass over a text for many short literals, with tables built at compile time so that a small text pays no set-up.

/// How many leading bytes of a literal the tables hold.
const DEPTH: usize = 4;
/// Rows this far apart share a bit of the tables.
const BITS: usize = u64::BITS as usize;

/// The low five bits of a letter are the same in either case.
const fn initial(byte: u8) -> u32 {
    1 << (byte & 31)
}

/// Rows of space-separated literals, found in any case. Literals that share a row should start alike.
pub struct Anchors<const MAX_ROWS: usize = BITS> {
    rows: [&'static str; MAX_ROWS],
    count: usize,
    /// For each row, a bit for each byte that starts one of its literals. It tells the rows that share a bit apart.
    initials: [u32; MAX_ROWS],
    /// For each offset into a literal and each byte, one bit for every row that can have that byte there.
    tables: [[u64; 256]; DEPTH],
}

impl<const MAX_ROWS: usize> Anchors<MAX_ROWS> {
    pub const fn new(rows: &[&'static str]) -> Self {
        let mut anchors = Self {
            rows: [""; MAX_ROWS],
            count: 0,
            initials: [0; MAX_ROWS],
            tables: [[0; 256]; DEPTH],
        };
        while anchors.count < rows.len() {
            anchors.add(rows[anchors.count]);
        }
        anchors
    }

    pub const fn add(&mut self, row: &'static str) {
        let (bytes, bit) = (row.as_bytes(), 1 << (self.count % BITS));
        let (mut index, mut offset) = (0, 0);
        while index <= bytes.len() {
            if index == bytes.len() || bytes[index] == b' ' {
                // Anything may follow a short literal.
                let mut cell = offset * 256;
                while cell < DEPTH * 256 {
                    self.tables[cell / 256][cell % 256] |= bit;
                    cell += 1;
                }
                offset = 0;
            } else if offset < DEPTH {
                if offset == 0 {
                    self.initials[self.count] |= initial(bytes[index]);
                }
                self.tables[offset][bytes[index].to_ascii_lowercase() as usize] |= bit;
                self.tables[offset][bytes[index].to_ascii_uppercase() as usize] |= bit;
                offset += 1;
            }
            index += 1;
        }
        self.rows[self.count] = row;
        self.count += 1;
    }

    /// Calls `visit` with the row, literal and offset of each occurrence, in order. It returns the offset before which
    /// that row needs no further visit, which keeps a long run from being read once for every literal inside it.
    pub fn scan(&self, text: &str, mut visit: impl FnMut(usize, &'static str, usize) -> usize) {
        let (bytes, [first, second, third, fourth]) = (text.as_bytes(), &self.tables);
        let mut resume = [0; MAX_ROWS];
        let mut confirm = |mut bits: u64, at: usize| {
            let is_here = |literal: &&str| {
                bytes
                    .get(at..at + literal.len())
                    .is_some_and(|here| here.eq_ignore_ascii_case(literal.as_bytes()))
            };
            while bits != 0 {
                let mut row = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                while row < self.count {
                    if self.initials[row] & initial(bytes[at]) != 0
                        && at >= resume[row]
                        && let Some(literal) = self.rows[row].split_ascii_whitespace().find(is_here)
                    {
                        resume[row] = visit(row, literal, at);
                    }
                    row += BITS;
                }
            }
        };
        let (mut rest, mut at) = (bytes, 0);
        while let [a, b, c, d, ..] = *rest {
            let rows =
                first[a as usize] & second[b as usize] & third[c as usize] & fourth[d as usize];
            if rows != 0 {
                confirm(rows, at);
            }
            (rest, at) = (&rest[1..], at + 1);
        }
        for (offset, byte) in rest.iter().enumerate() {
            confirm(first[*byte as usize], at + offset);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_plain_search_finds() {
        const ROWS: [&str; 3] = ["ab", "abc bca", "cabcab"];
        let (anchors, mut random) = (<Anchors>::new(&ROWS), fastrand::Rng::with_seed(3));
        for _ in 0..2000 {
            let text: String = (0..random.usize(0..24))
                .filter_map(|_| random.choice(['a', 'b', 'c', 'A', 'é']))
                .collect();
            let lowered = text.to_ascii_lowercase();
            let expected: Vec<(usize, usize)> = lowered
                .char_indices()
                .flat_map(|(at, _)| (0..ROWS.len()).map(move |row| (row, at)))
                .filter(|(row, at)| {
                    ROWS[*row]
                        .split(' ')
                        .any(|literal| lowered[*at..].starts_with(literal))
                })
                .collect();
            let mut seen = Vec::new();
            anchors.scan(&text, |row, _, at| {
                seen.push((row, at));
                at
            });
            assert_eq!(seen, expected, "{text}");
        }
    }
}
