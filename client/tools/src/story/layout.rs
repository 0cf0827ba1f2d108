//! Where each vertex of a story goes, so that it reads from left to right.

use super::Story;

impl Story {
    /// Each vertex's column and row. It stands right of all that leads to it, but for what comes round in a circle.
    pub(crate) fn layout(&self) -> Vec<[usize; 2]> {
        let count = self.vertices.len();
        let (mut next, mut has_cause) = (vec![Vec::new(); count], vec![false; count]);
        for edge in &self.edges {
            next[edge.ends[0]].push(edge.ends[1]);
            has_cause[edge.ends[1]] = true;
        }
        // A walk in depth gives each branch a row of its own, and an order in which only circles lead back.
        let (mut rows, mut finished, mut free_row) = (vec![None; count], Vec::new(), 0);
        for root in (0..count).filter(|index| !has_cause[*index]).chain(0..count) {
            let mut way = Vec::from_iter(rows[root].is_none().then_some((root, 0)));
            while let Some((vertex, tried)) = way.pop() {
                let row = *rows[vertex].get_or_insert(free_row);
                match next[vertex].get(tried) {
                    Some(other) => {
                        way.push((vertex, tried + 1));
                        way.extend(rows[*other].is_none().then_some((*other, 0)));
                    }
                    None => {
                        finished.push(vertex);
                        free_row = free_row.max(row + 1);
                    }
                }
            }
        }
        let (mut columns, mut is_placed) = (vec![0; count], vec![false; count]);
        for vertex in finished.into_iter().rev() {
            is_placed[vertex] = true;
            for other in next[vertex].iter().filter(|other| !is_placed[**other]) {
                columns[*other] = columns[*other].max(columns[vertex] + 1);
            }
        }
        columns.into_iter().zip(rows).map(|(column, row)| [column, row.unwrap_or(0)]).collect()
    }
}
