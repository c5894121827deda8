//! From a cloud of points to the polygons of its hull.

use super::{Polygon, quickhull};
use crate::error::Result;
use crate::geometry::mass::{Moments, tetrahedron};
use crate::math::{Aabb, Point, Real};
use crate::memory;

/// Nothing if the points lie on a line. Points within `tolerance` of a line or plane count as on it.
pub(super) fn polygons(
    points: &[Point],
    bounds: &Aabb,
    tolerance: f64,
    most_vertices: usize,
) -> Result<Option<(Vec<Polygon>, Moments)>> {
    let furthest = |distance: &dyn Fn(Point) -> f64| {
        let distances = points.iter().map(|&point| distance(point)).zip(0..);
        let (distance, index) = distances.fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best });
        (index, points[index as usize], distance > 2.0 * tolerance)
    };
    let (a, origin, _) = furthest(&|point| (point - points[0]).length());
    let (b, end, _) = furthest(&|point| (point - origin).length());
    let along = (end - origin).normalized();
    let (c, side, has_area) = furthest(&|point| (point - origin).cross(along).length());
    let normal = along.cross(side - origin).normalized();
    let (d, _, has_volume) = furthest(&|point| (point - origin).dot(normal).abs());
    if !has_area {
        return Ok(None);
    }
    if has_volume {
        let facets = quickhull::facets(points, bounds, [a, b, c, d], most_vertices)?;
        let corners = facets.iter().filter(|facet| facet.alive).map(|facet| facet.corners);
        let moments = Moments::sum(corners.map(|[b, c, d]| tetrahedron([a, b, c, d].map(|at| points[at as usize]))));
        memory::check_memory_for("the hull", facets.len(), 96)?;
        return Ok(Some((merged(points, &facets, tolerance), moments)));
    }
    let corners =
        thinned(points, outline(points, (0..points.len() as u32).collect(), normal, tolerance), most_vertices);
    memory::check_memory_for("the hull", corners.len(), 256)?;
    let mut polygons = vec![
        Polygon { normal, corners: corners.clone() },
        Polygon { normal: -normal, corners: corners.iter().rev().copied().collect() },
    ];
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let outward = (points[to as usize] - points[from as usize]).cross(normal).normalized();
        polygons.push(Polygon { normal: outward, corners: vec![from, to] });
    }
    let centre =
        corners.iter().fold(Point::zero(), |sum, &corner| sum + points[corner as usize]) / corners.len() as f64;
    Ok((corners.len() >= 3).then_some((polygons, Moments { centre, ..Moments::default() })))
}

/// The corners of a polygon, less those that add least to its area. Each round drops up to every second one.
fn thinned(points: &[Point], mut corners: Vec<u32>, most: usize) -> Vec<u32> {
    while corners.len() > most {
        let at = |place: usize| points[corners[place % corners.len()] as usize];
        let ear = |place: usize| (at(place) - at(place + corners.len() - 1)).cross(at(place + 1) - at(place)).length();
        let mut order: Vec<usize> = (0..corners.len()).collect();
        order.sort_by(|&a, &b| ear(a).total_cmp(&ear(b)));
        let mut is_dropped = vec![false; corners.len()];
        for &place in &order[..(corners.len() - most).div_ceil(2)] {
            let neighbours = [place + 1, place + corners.len() - 1];
            is_dropped[place] = !neighbours.iter().any(|other| is_dropped[other % corners.len()]);
        }
        let mut is_dropped = is_dropped.into_iter();
        corners.retain(|_| is_dropped.next() == Some(false));
    }
    corners
}

/// Grows a face from each facet in turn, largest first, over the neighbours that lie in its plane.
fn merged(points: &[Point], facets: &[quickhull::Facet], tolerance: f64) -> Vec<Polygon> {
    let area_of = |index: usize| {
        let [a, b, c] = facets[index].corners.map(|corner| points[corner as usize]);
        (b - a).cross(c - a)
    };
    let alive = (0..facets.len()).filter(|&index| facets[index].alive);
    let mut seeds: Vec<(f64, usize)> = alive.map(|index| (area_of(index).length_squared(), index)).collect();
    seeds.sort_by(|first, second| second.0.total_cmp(&first.0));
    let (mut taken, mut polygons) = (vec![false; facets.len()], Vec::new());
    for (_, seed) in seeds {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let (normal, origin) = (area_of(seed).normalized(), points[facets[seed].corners[0] as usize]);
        let in_plane = |&corner: &u32| (points[corner as usize] - origin).dot(normal).abs() <= tolerance;
        let (mut pending, mut members) = (vec![seed], Vec::new());
        while let Some(index) = pending.pop() {
            members.extend(facets[index].corners);
            for neighbour in facets[index].neighbours.map(|neighbour| neighbour as usize) {
                if !taken[neighbour] && facets[neighbour].corners.iter().all(in_plane) {
                    taken[neighbour] = true;
                    pending.push(neighbour);
                }
            }
        }
        let corners = outline(points, members, normal, tolerance);
        if corners.len() >= 3 {
            polygons.push(Polygon { normal, corners });
        }
    }
    polygons
}

/// The convex outline of points in a plane, counter-clockwise about its normal (Andrew 1979).
fn outline(points: &[Point], mut members: Vec<u32>, normal: Point, tolerance: f64) -> Vec<u32> {
    let [u, v] = normal.tangents();
    let flat = |index: u32| Point::new(points[index as usize].dot(u) + 0.0, points[index as usize].dot(v) + 0.0, 0.0);
    members.sort_by(|&a, &b| flat(a).x.total_cmp(&flat(b).x).then(flat(a).y.total_cmp(&flat(b).y)));
    members.dedup_by_key(|index| flat(*index));
    let mut corners: Vec<u32> = Vec::new();
    for _ in 0..2 {
        let start = corners.len();
        for &next in &members {
            while let [.., before, last] = corners[start..]
                && (flat(last) - flat(before)).cross(flat(next) - flat(before)).z <= 0.0
            {
                corners.pop();
            }
            corners.push(next);
        }
        corners.pop();
        members.reverse();
    }
    // Corners that barely stand out are dropped afterwards: rounding may have sorted them out of order along their
    // edge.
    let mut index = 0;
    while index < corners.len() && corners.len() >= 3 {
        let [before, corner, after] =
            [corners.len() - 1, 0, 1].map(|step| flat(corners[(index + step) % corners.len()]));
        let chord = after - before;
        let along = ((corner - before).dot(chord) * chord.length_squared().inverse_or_zero()).within(0.0, 1.0);
        if (corner - before - chord * along).length() <= tolerance {
            corners.remove(index);
        } else {
            index += 1;
        }
    }
    corners
}
