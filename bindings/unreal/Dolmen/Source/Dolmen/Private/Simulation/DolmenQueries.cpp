#include "DolmenQueries.h"

#include "DolmenLists.h"

namespace DolmenSimulation {
namespace {

/** Room for the hits of most queries, which then run once. */
constexpr size_t UsualHitCount = 16;

DolmenQueryFilter MakeNativeFilter(const FSceneFilter& Filter) {
    DolmenQueryFilter Native;
    dolmen_query_filter_init(&Native, sizeof Native);
    Native.mask = Filter.ObjectTypes;
    Native.sees_sensors = Filter.bSeesSensors;
    return Native;
}

bool PassesFilter(const FColliderRecord* Record, const FSceneFilter& Filter) {
    if (!Record) return true;
    const FChannelResponses& Responses = Record->Responses;
    const uint64_t Stops = Record->bIsSensor ? Responses.Heeds() : Responses.Blocks;
    if ((Responses.ObjectType & Filter.ObjectTypes) == 0) return false;
    if ((Stops & Filter.TraceChannel) != Filter.TraceChannel) return false;
    return !(Filter.Ignores && Record->Owner && Filter.Ignores(*Record->Owner));
}

/** Where a query starts and the way that it goes, which is zero for an overlap. */
struct FQueryPath {
    FVec Start;
    FVec Direction;
    double Length = 0;

    FQueryPath(const FVec& InStart, const FVec& End) : Start(InStart), Length(Norm(End - InStart)) {
        if (Length != 0) Direction = (End - Start) * (1 / Length);
    }
};

void KeepHit(std::vector<FSceneHit>& Hits, FScene& Scene, const DolmenHit& Hit, const FQueryPath& Path,
             const FSceneFilter& Filter) {
    const FColliderRecord* Record = Scene.Records.Colliders.Find(Hit.collider.id);
    if (!PassesFilter(Record, Filter)) return;
    const double Distance = Hit.distance / Unit::Length;
    Hits.push_back({Record ? Record->Owner : nullptr, Path.Start + Path.Direction * Distance, FromSI(Hit.position),
                    FromSI(Hit.normal, 1), Distance, Hit.material, Hit.is_overlapping != 0, Hit.body});
}

template <typename TReadAll>
std::vector<FSceneHit> GatherHits(FScene& Scene, const FQueryPath& Path, const FSceneFilter& Filter, bool bAll,
                                  TReadAll&& ReadAll) {
    std::vector<DolmenHit> Native(UsualHitCount);
    ReadList(Native, ReadAll);
    std::vector<FSceneHit> Hits;
    for (const DolmenHit& Hit : Native) {
        KeepHit(Hits, Scene, Hit, Path, Filter);
        if (!bAll && !Hits.empty()) break;
    }
    return Hits;
}

// The library's filter knows only object types. The nearest hit usually passes the rest, and is far cheaper than all.
template <typename TReadNearest, typename TReadAll>
std::vector<FSceneHit> CastAlong(FScene& Scene, const FQueryPath& Path, const FSceneFilter& Filter, bool bAll,
                                 TReadNearest&& ReadNearest, TReadAll&& ReadAll) {
    if (!bAll) {
        std::vector<FSceneHit> Hits;
        DolmenHit Nearest;
        if (ReadNearest(&Nearest) != DOLMEN_OK || !Nearest.body.id) return Hits;
        KeepHit(Hits, Scene, Nearest, Path, Filter);
        if (!Hits.empty()) return Hits;
    }
    return GatherHits(Scene, Path, Filter, bAll, ReadAll);
}

} // namespace

std::vector<FSceneHit> TraceLine(FScene& Scene, const FVec& Start, const FVec& End, const FSceneFilter& Filter,
                                 bool bAll) {
    const FQueryPath Path(Start, End);
    if (Path.Length == 0) return {};
    const DolmenWorld World = Scene.ForReading();
    const DolmenQueryFilter Native = MakeNativeFilter(Filter);
    const DolmenRay Ray = {ToSI(Start), ToSI(Path.Direction, 1), ToSI(Path.Length, Unit::Length)};
    return CastAlong(
        Scene, Path, Filter, bAll,
        [&](DolmenHit* Hit) { return dolmen_world_cast_ray(World, &Ray, &Native, Hit, sizeof *Hit); },
        [&](auto* Hits, auto... Counts) {
            return dolmen_world_cast_ray_all(World, &Ray, &Native, Hits, sizeof *Hits, Counts...);
        });
}

std::vector<FSceneHit> SweepShape(FScene& Scene, const FSharedShape& Shape, const FPose& Start, const FVec& End,
                                  const FSceneFilter& Filter, bool bAll) {
    if (!Shape) return {};
    const FQueryPath Path(Start.Location, End);
    const DolmenWorld World = Scene.ForReading();
    const DolmenQueryFilter Native = MakeNativeFilter(Filter);
    const DolmenGeometry Geometry = *Shape.Geometry;
    const DolmenPose Pose = ToSI(Shape.Place(Start));
    const DolmenVec3 Way = ToSI(Path.Length == 0 ? FVec{0, 0, -1} : Path.Direction, 1);
    const float Length = ToSI(Path.Length, Unit::Length);
    return CastAlong(
        Scene, Path, Filter, bAll,
        [&](DolmenHit* Hit) {
            return dolmen_world_cast_shape(World, Geometry, &Pose, &Way, Length, &Native, Hit, sizeof *Hit);
        },
        [&](auto* Hits, auto... Counts) {
            return dolmen_world_cast_shape_all(World, Geometry, &Pose, &Way, Length, &Native, Hits, sizeof *Hits,
                                               Counts...);
        });
}

std::vector<FSceneHit> OverlapShape(FScene& Scene, const FSharedShape& Shape, const FPose& Pose,
                                    const FSceneFilter& Filter) {
    if (!Shape) return {};
    const DolmenWorld World = Scene.ForReading();
    const DolmenQueryFilter Native = MakeNativeFilter(Filter);
    const DolmenPose Placed = ToSI(Shape.Place(Pose));
    return GatherHits(Scene, {Pose.Location, Pose.Location}, Filter, true, [&](auto* Hits, auto... Counts) {
        return dolmen_world_overlap(World, *Shape.Geometry, &Placed, &Native, Hits, sizeof *Hits, Counts...);
    });
}

} // namespace DolmenSimulation
