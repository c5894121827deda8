use super::tree::slot;
use super::*;
use crate::bvh::tests::first_touch;
use crate::bvh::{LEAF, MAX_HEIGHT, ROOT, half_area, lanes_of};
use crate::math::random::Random;
use std::collections::BTreeSet;

/// Checks every link, box, total and mark below a node, and counts the nodes.
fn validate_node(broad: &BroadPhase, tree: &Tree, index: u32) -> usize {
    let node = tree.node(index);
    let (mut nodes, mut count) = (1, 0);
    for lane in lanes_of(node.leaves) {
        let proxy = &broad.proxies[(node.links[lane] & !LEAF) as usize];
        assert_eq!((proxy.slot, proxy.bounds), (slot(index, lane), node.lane_bounds(lane)));
        assert_eq!(proxy.category & !node.categories | proxy.mask & !node.masks, 0);
        count += 1;
    }
    for lane in lanes_of(node.branches()) {
        let child = tree.node(node.links[lane]);
        assert!(child.parent == slot(index, lane) && child.used != 0 && child.height < node.height);
        assert_eq!(child.categories & !node.categories | child.masks & !node.masks, 0);
        assert!(node.lane_bounds(lane).contains(&child.bounds()));
        assert!(node.loose >> lane & 1 == 1 || (child.loose == 0 && node.lane_bounds(lane) == child.bounds()));
        assert!(node.stale >> lane & 1 == 1 || child.stale == 0);
        count += child.count;
        nodes += validate_node(broad, tree, node.links[lane]);
    }
    assert_eq!((node.count, node.loose & !node.stale, node.stale & !node.used), (count, 0, 0));
    nodes
}

fn validate(broad: &BroadPhase) {
    for tree in &broad.trees {
        assert_eq!(validate_node(broad, tree, ROOT) + tree.free.len(), tree.nodes.len());
        assert!(tree.node(ROOT).height as usize <= MAX_HEIGHT);
    }
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb,
    displacement: Vec3,
    category: u64,
    mask: u64,
    is_static: bool,
    /// The padded box when pairs were last found.
    before: Aabb,
}

/// A broad phase beside a plain list of what it should hold.
struct Model {
    broad: BroadPhase,
    items: Vec<Option<Item>>,
    random: Random,
    reach: f32,
    /// Those whose boxes are to be set together.
    due: Vec<u32>,
    /// The boxes that met when pairs were last found.
    met: BTreeSet<[u32; 2]>,
}

impl Model {
    fn live(&self) -> Vec<(u32, Item, Aabb)> {
        (0..).zip(&self.items).filter_map(|(id, item)| Some((id, (*item)?, self.broad.padded_bounds(id)))).collect()
    }

    fn edit(&mut self, removals_in_ten: usize) {
        let random = &mut self.random;
        let id = random.below(self.items.len());
        let place = &mut self.items[id];
        let Some(item) = place else {
            if random.below(10) >= removals_in_ten {
                let half = random.vector(0.0, 1.0) * if random.below(50) == 0 { 20.0 } else { 1.0 };
                let bounds = Aabb::around(random.vector(-self.reach, self.reach), half);
                let (category, mask, is_static) =
                    ((random.below(8) as u64) << 61, (random.below(8) as u64) << 61, random.below(3) == 0);
                self.broad.insert(id as u32, &bounds, category, mask, is_static);
                *place =
                    Some(Item { bounds, displacement: Vec3::ZERO, category, mask, is_static, before: Aabb::EMPTY });
            }
            return;
        };
        if random.below(10) < removals_in_ten {
            *place = None;
            return self.broad.remove(id as u32);
        }
        let jump = if random.below(20) == 0 {
            random.vector(-self.reach, self.reach) - item.bounds.lower
        } else {
            item.displacement
        };
        item.bounds = Aabb { lower: item.bounds.lower + jump, upper: item.bounds.upper + jump };
        item.displacement = random.vector(-0.5, 0.5) * [0.0, 0.02, 1.0][random.below(3)];
        match random.below(2) {
            0 => self.broad.shift(id as u32, &item.bounds, item.displacement),
            _ => self.due.push(id as u32),
        }
    }

    fn check_queries(&mut self) {
        let (live, random) = (self.live(), &mut self.random);
        let (centre, half) = (random.vector(-self.reach, self.reach), random.vector(0.0, 3.0));
        let (bounds, mask) = (Aabb::around(centre, half), (random.below(8) as u64) << 61);
        let wanted = |is_hit: &dyn Fn(&Aabb) -> bool| -> Vec<u32> {
            live.iter()
                .filter(|(_, item, padded)| item.category & mask != 0 && is_hit(padded))
                .map(|hit| hit.0)
                .collect()
        };
        let mut found = Vec::new();
        self.broad.overlaps(&bounds, mask, |id| {
            found.push(id);
            true
        });
        found.sort_unstable();
        assert_eq!(found, wanted(&|padded| padded.overlaps(&bounds)));

        let (origin, direction, half) = (centre.to_f64(), random.direction(), half * random.below(2) as f32);
        found.clear();
        self.broad.cast(origin, direction, half, 15.0, mask, |id, length| {
            found.push(id);
            length
        });
        let touched = wanted(&|padded| first_touch(padded, origin, direction, half, 15.0).is_some());
        let nearly = wanted(&|padded| first_touch(&padded.padded(1e-3), origin, direction, half, 15.0).is_some());
        assert!(touched.iter().all(|id| found.contains(id)) && found.iter().all(|id| nearly.contains(id)));
    }

    fn check_pairs(&mut self) {
        let (live, mut wanted, mut found) = (self.live(), Vec::new(), vec![[7, 7]]);
        self.broad.find_new_pairs(&mut found, &ThreadPool::default());
        self.broad.maintain();
        let met = std::mem::take(&mut self.met);
        for (index, (id, item, padded)) in live.iter().enumerate() {
            for (other_id, other, _) in live[index + 1..].iter().filter(|other| padded.overlaps(&other.2)) {
                let pair = [*id, *other_id];
                if !self.broad.overlap(*id, *other_id) {
                    let at = |item: &Item, time: f32| {
                        Aabb::around(item.bounds.centre() + item.displacement * time, item.bounds.size() * 0.5)
                    };
                    assert!(
                        (0..=32).all(|tick| !at(item, tick as f32 / 32.0).overlaps(&at(other, tick as f32 / 32.0)))
                    );
                    continue;
                }
                let is_allowed = item.category & other.mask != 0 && other.category & item.mask != 0;
                let is_known = item.before.overlaps(&other.before) && met.contains(&pair);
                wanted.extend((is_allowed && !(item.is_static && other.is_static) && !is_known).then_some(pair));
                self.met.insert(pair);
            }
            assert!(padded.contains(&item.bounds.swept(item.displacement)));
            assert!(self.broad.has_moved(*id) || *padded == item.before);
            self.items[*id as usize] = Some(Item { before: *padded, ..*item });
        }
        assert_eq!(found, wanted);
    }
}

#[test]
fn random_edits_agree_with_brute_force() {
    for (seed, count, reach, rounds) in [(1, 5, 1.0, 400), (2, 60, 3.0, 400), (3, 400, 6.0, 200), (4, 3000, 15.0, 60)] {
        let mut model = Model {
            broad: BroadPhase::default(),
            items: vec![None; count],
            random: Random::new(seed),
            reach,
            due: Vec::new(),
            met: BTreeSet::new(),
        };
        for round in 0..rounds {
            let removals_in_ten = [0, 0, 1, 0, 5, 0, 10][round / 4 % 7];
            let edits = [1, count / 20, count / 3, 2 * count][model.random.below(4)];
            (0..edits).for_each(|_| model.edit(removals_in_ten));
            let new_box = |id: u32| {
                let item = model.items[id as usize]?;
                Some(model.broad.new_box(id, &item.bounds, item.displacement))
            };
            let boxes: Vec<_> = model.due.drain(..).filter_map(new_box).collect();
            model.broad.set_boxes([&boxes[..]].into_iter());
            for _ in 0..2 {
                validate(&model.broad);
                model.check_queries();
                model.check_pairs();
            }
            assert!(model.live().iter().all(|(id, ..)| !model.broad.has_moved(*id)));
        }
    }
}

fn cube(centre: Vec3) -> Aabb {
    Aabb::around(centre, Vec3::splat(0.5))
}

#[test]
fn awkward_orders_keep_the_tree_shallow() {
    let places: [fn(f32) -> Aabb; 4] = [
        |_| cube(Vec3::ZERO),
        |index| cube(Vec3::X * index),
        |index| Aabb::around(Vec3::ZERO, Vec3::splat(index)),
        |index| cube(Vec3::splat(libm::powf(1.002, index))),
    ];
    for place in places {
        let (mut broad, mut pairs) = (BroadPhase::default(), Vec::new());
        for id in 0..10_000 {
            broad.insert(id, &place(id as f32), 1, 1, true);
            if id > 5000 {
                broad.find_new_pairs(&mut pairs, &ThreadPool::default());
                broad.maintain();
            }
            assert!(broad.trees[STATIC].node(ROOT).height as usize <= MAX_HEIGHT);
        }
        validate(&broad);
        let mut visits = 0;
        broad.overlaps(&Aabb::around(Vec3::ZERO, Vec3::splat(f32::INFINITY)), 1, |_| {
            visits += 1;
            true
        });
        assert_eq!(visits, 10_000);
    }
}

#[test]
fn a_box_shrinks_once_its_body_stops_and_then_stays() {
    let (mut broad, mut pairs) = (BroadPhase::default(), Vec::new());
    broad.insert(0, &cube(Vec3::ZERO), 1, 1, false);
    for (displacement, has_moved) in [(5.0, true), (0.0, true), (0.0, false), (0.001, false)] {
        broad.shift(0, &cube(Vec3::ZERO), Vec3::X * displacement);
        broad.find_new_pairs(&mut pairs, &ThreadPool::default());
        assert_eq!(broad.has_moved(0), has_moved);
    }
    assert!(cube(Vec3::ZERO).padded(0.1).contains(&broad.padded_bounds(0)));
}

#[test]
fn endless_boxes_pair_with_all_and_queries_stop_when_told() {
    let (mut broad, mut pairs) = (BroadPhase::default(), Vec::new());
    broad.insert(0, &Aabb::around(Vec3::ZERO, Vec3::splat(f32::INFINITY)), 1, 1, true);
    (1..100).for_each(|id| broad.insert(id, &cube(Vec3::X * 2.0 * id as f32), 1, 1, false));
    broad.find_new_pairs(&mut pairs, &ThreadPool::default());
    assert!(pairs.into_iter().eq((1..100).map(|id| [0, id])));

    let mut visits = 0;
    broad.overlaps(&cube(Vec3::ZERO).padded(50.0), 1, |_| {
        visits += 1;
        false
    });
    broad.cast(Vec3::ZERO.to_f64(), Vec3::X, Vec3::ZERO, 50.0, 1, |_, _| {
        visits += 1;
        -1.0
    });
    assert_eq!(visits, 2);
}

#[test]
fn an_endless_box_that_stays_put_has_not_moved() {
    let (mut broad, mut pairs) = (BroadPhase::default(), Vec::new());
    let endless = Aabb::around(Vec3::ZERO, Vec3::new(f32::INFINITY, 1.0, f32::INFINITY));
    broad.insert(0, &endless, 1, 1, false);
    broad.find_new_pairs(&mut pairs, &ThreadPool::default());
    broad.shift(0, &endless, Vec3::ZERO);
    broad.find_new_pairs(&mut pairs, &ThreadPool::default());
    assert!(!broad.has_moved(0));
}

/// Proportional to the number of nodes that a random ray meets.
fn total_area(tree: &Tree) -> f32 {
    tree.nodes.iter().filter(|node| node.used != 0).map(|node| half_area(node.bounds().size())).sum()
}

#[test]
fn upkeep_keeps_pace_with_thorough_mixing_and_then_ends() {
    let (mut broad, mut pairs, mut random) = (BroadPhase::default(), Vec::new(), Random::new(5));
    let ways: Vec<_> = (0..4000).map(|_| [random.vector(0.0, 30.0), random.vector(0.0, 30.0)]).collect();
    (0..).zip(&ways).for_each(|(id, [start, _])| broad.insert(id, &cube(*start), 1, 1, false));
    for step in 0..300 {
        for (id, &[start, end]) in (0..).zip(&ways) {
            let place = |step: usize| start + (end - start) * (step.min(200) as f32 / 200.0);
            broad.shift(id, &cube(place(step)), place(step + 1) - place(step));
        }
        broad.find_new_pairs(&mut pairs, &ThreadPool::default());
        broad.maintain();
        if step % 20 == 19 {
            let mut fresh = broad.clone();
            fresh.trees[MOVING].rebuild_all(&mut fresh.proxies, &mut fresh.scratch);
            let ratio = total_area(&broad.trees[MOVING]) / total_area(&fresh.trees[MOVING]);
            assert!(ratio < if step < 280 { 2.0 } else { 1.25 }, "{ratio} at step {step}");
        }
    }
    assert_eq!(broad.trees[MOVING].node(ROOT).stale, 0);
}
