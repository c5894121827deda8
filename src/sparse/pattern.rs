//! The order of elimination, by minimum degree (Tinney and Walker 1967, scheme 2), and the blocks that it fills.

use crate::memory::refill;
use std::ops::Range;

const NONE: u32 = u32::MAX;

/// Where a factor has blocks. It depends only on the graph last given, never on an earlier one.
#[derive(Clone, Default)]
pub(crate) struct Pattern {
    /// The nodes, in the order of their elimination.
    pub(super) order: Vec<u32>,
    /// Each node's place in `order`.
    pub(super) place: Vec<u32>,
    /// Each node's range of `later`.
    pub(super) columns: Vec<Range<u32>>,
    /// For each node, its neighbours when it was eliminated, in the order of their own elimination.
    pub(super) later: Vec<u32>,
    pub(super) edges: Vec<[u32; 2]>,
    /// For each edge between two nodes, its index in `later`.
    pub(super) slots: Vec<u32>,
    /// Known only if the last analysis ran to its end.
    work: Option<u64>,
    graph: Graph,
}

impl Pattern {
    /// Orders a graph and returns its work: the sum over the factor's columns of their number of blocks,
    /// squared. A factorization takes about 216 operations for each unit of work.
    ///
    /// Gives up as soon as the work is known to pass `limit`. Edges may repeat, and an end that is not below
    /// `nodes` stands for the fixed world. Giving the same graph again costs only a comparison.
    pub fn analyze(&mut self, nodes: usize, edges: impl Iterator<Item = [u32; 2]> + Clone, limit: u64) -> Option<u64> {
        if self.work.is_none() || nodes != self.order.len() || !edges.clone().eq(self.edges.iter().copied()) {
            self.edges.clear();
            self.edges.extend(edges);
            self.work = self.eliminate_all(nodes, limit);
            if self.work.is_some() {
                self.find_slots();
            }
        }
        self.work.filter(|&work| work <= limit)
    }

    #[inline(always)]
    pub(super) fn column(&self, node: u32) -> Range<usize> {
        let Range { start, end } = self.columns[node as usize];
        start as usize..end as usize
    }

    fn eliminate_all(&mut self, nodes: usize, limit: u64) -> Option<u64> {
        self.graph.build(nodes, &self.edges);
        self.order.clear();
        self.later.clear();
        refill(&mut self.place, nodes, NONE);
        refill(&mut self.columns, nodes, 0..0);
        let mut work = 0;
        for place in 0..nodes {
            let node = self.graph.take_least_degree();
            let start = self.later.len();
            self.later.extend_from_slice(self.graph.neighbours(node));
            work += ((self.later.len() - start + 1) as u64).pow(2);
            // Each edge that is left will add at least 3 to a square.
            if work + 3 * (self.graph.ends / 2 - (self.later.len() - start)) as u64 > limit {
                return None;
            }
            self.graph.eliminate(node, &self.later[start..]);
            self.order.push(node);
            self.place[node as usize] = place as u32;
            self.columns[node as usize] = start as u32..self.later.len() as u32;
        }
        Some(work)
    }

    fn find_slots(&mut self) {
        let place = &self.place;
        for column in &self.columns {
            self.later[column.start as usize..column.end as usize].sort_unstable_by_key(|&node| place[node as usize]);
        }
        self.slots.clear();
        for &[a, b] in &self.edges {
            let slot = match (place.get(a as usize), place.get(b as usize)) {
                (Some(&at_a), Some(&at_b)) if a != b => {
                    let (first, sought) = if at_a < at_b { (a, at_b) } else { (b, at_a) };
                    let column = self.column(first);
                    (column.start + self.later[column].partition_point(|&node| place[node as usize] < sought)) as u32
                }
                _ => NONE,
            };
            self.slots.push(slot);
        }
    }
}

/// The elimination graph, with its nodes in a linked list for each degree.
#[derive(Clone, Default)]
struct Graph {
    nodes: Vec<Node>,
    /// The lists of neighbours. One that outgrows its capacity moves to the end.
    pool: Vec<u32>,
    first_of_degree: Vec<u32>,
    /// No node has a smaller degree.
    least_degree: usize,
    /// The sum of all degrees.
    ends: usize,
    stamp: u32,
}

#[derive(Clone, Copy, Default)]
struct Node {
    start: u32,
    degree: u32,
    capacity: u32,
    previous: u32,
    next: u32,
    seen: u32,
}

impl Graph {
    fn build(&mut self, count: usize, edges: &[[u32; 2]]) {
        let inner = || edges.iter().filter(|&&[a, b]| a != b && (a.max(b) as usize) < count);
        refill(&mut self.nodes, count, Node::default());
        refill(&mut self.first_of_degree, count, NONE);
        (self.least_degree, self.ends, self.stamp) = (0, 0, 0);
        inner().flatten().for_each(|&end| self.nodes[end as usize].capacity += 1);
        let mut total = 0;
        for node in &mut self.nodes {
            node.start = total;
            total += node.capacity;
        }
        refill(&mut self.pool, total as usize, NONE);
        for &[a, b] in inner() {
            self.append(a, b);
            self.append(b, a);
        }
        for node in (0..count as u32).rev() {
            self.mark_neighbours(node, NONE);
            self.enlist(node);
        }
    }

    fn neighbours(&self, node: u32) -> &[u32] {
        let Node { start, degree, .. } = self.nodes[node as usize];
        &self.pool[start as usize..(start + degree) as usize]
    }

    fn take_least_degree(&mut self) -> u32 {
        while self.first_of_degree[self.least_degree] == NONE {
            self.least_degree += 1;
        }
        let node = self.first_of_degree[self.least_degree];
        self.delist(node);
        node
    }

    /// Removes `node` and joins all its `neighbours` to each other.
    fn eliminate(&mut self, node: u32, neighbours: &[u32]) {
        self.ends -= neighbours.len();
        for &neighbour in neighbours {
            self.delist(neighbour);
            self.mark_neighbours(neighbour, node);
            for &other in neighbours {
                if other != neighbour && self.nodes[other as usize].seen != self.stamp {
                    self.append(neighbour, other);
                }
            }
            self.enlist(neighbour);
        }
    }

    /// Stamps the neighbours of `node`, dropping `removed` and any repeats from its list.
    fn mark_neighbours(&mut self, node: u32, removed: u32) {
        self.stamp += 1;
        let Node { start, degree, .. } = self.nodes[node as usize];
        let list = &mut self.pool[start as usize..(start + degree) as usize];
        let mut kept = 0;
        for index in 0..list.len() {
            let other = list[index];
            if other != removed && std::mem::replace(&mut self.nodes[other as usize].seen, self.stamp) != self.stamp {
                list[kept] = other;
                kept += 1;
            }
        }
        self.ends -= list.len() - kept;
        self.nodes[node as usize].degree = kept as u32;
    }

    fn append(&mut self, node: u32, neighbour: u32) {
        let node = &mut self.nodes[node as usize];
        if node.degree == node.capacity {
            let moved_to = self.pool.len();
            self.pool.extend_from_within(node.start as usize..(node.start + node.degree) as usize);
            (node.start, node.capacity) = (moved_to as u32, 2 * node.capacity + 2);
            self.pool.resize(moved_to + node.capacity as usize, NONE);
        }
        self.pool[(node.start + node.degree) as usize] = neighbour;
        node.degree += 1;
        self.ends += 1;
    }

    fn enlist(&mut self, node: u32) {
        let degree = self.nodes[node as usize].degree as usize;
        let next = std::mem::replace(&mut self.first_of_degree[degree], node);
        (self.nodes[node as usize].previous, self.nodes[node as usize].next) = (NONE, next);
        if next != NONE {
            self.nodes[next as usize].previous = node;
        }
        self.least_degree = self.least_degree.min(degree);
    }

    fn delist(&mut self, node: u32) {
        let Node { previous, next, degree, .. } = self.nodes[node as usize];
        match previous {
            NONE => self.first_of_degree[degree as usize] = next,
            _ => self.nodes[previous as usize].next = next,
        }
        if next != NONE {
            self.nodes[next as usize].previous = previous;
        }
    }
}
