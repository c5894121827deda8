#include "DolmenShapeCache.h"

#include "Chaos/HeightField.h"
#include "Chaos/TriangleMeshImplicitObject.h"
#include "DolmenHost.h"
#include "DolmenMaterials.h"
#include "Engine/StaticMesh.h"
#include "LandscapeDataAccess.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "PhysicsEngine/BodySetup.h"
#include "PhysicsEngine/PhysicsAsset.h"

namespace {

Sim::FSharedShape ReadSimpleCollision(const FKAggregateGeom& Geometry) {
    using DolmenConvert::ToSim;
    std::vector<Sim::FShapePart> Parts;
    for (const FKBoxElem& Box : Geometry.BoxElems) {
        if (!CollisionEnabledHasPhysics(Box.GetCollisionEnabled())) continue;
        Parts.push_back({Sim::MakeBoxShape(Sim::FVec{Box.X, Box.Y, Box.Z} * 0.5), ToSim(Box.GetTransform())});
    }
    for (const FKSphereElem& Sphere : Geometry.SphereElems) {
        if (!CollisionEnabledHasPhysics(Sphere.GetCollisionEnabled())) continue;
        Parts.push_back({Sim::MakeSphereShape(Sphere.Radius), ToSim(Sphere.GetTransform())});
    }
    for (const FKSphylElem& Capsule : Geometry.SphylElems) {
        if (!CollisionEnabledHasPhysics(Capsule.GetCollisionEnabled())) continue;
        const double HalfHeight = Capsule.Length * 0.5 + Capsule.Radius;
        Parts.push_back({Sim::MakeCapsuleShape(Capsule.Radius, HalfHeight), ToSim(Capsule.GetTransform())});
    }
    for (const FKTaperedCapsuleElem& Capsule : Geometry.TaperedCapsuleElems) {
        if (!CollisionEnabledHasPhysics(Capsule.GetCollisionEnabled())) continue;
        Parts.push_back({Sim::MakeTaperedCapsuleShape(Capsule.Radius0, Capsule.Radius1, Capsule.Length),
                         ToSim(Capsule.GetTransform())});
    }
    for (const FKConvexElem& Convex : Geometry.ConvexElems) {
        if (!CollisionEnabledHasPhysics(Convex.GetCollisionEnabled())) continue;
        const FTransform Transform = Convex.GetTransform();
        std::vector<Sim::FVec> Points;
        for (const FVector& Vertex : Convex.VertexData) Points.push_back(ToSim(Transform.TransformPosition(Vertex)));
        Parts.push_back({Sim::MakeHullShape(Points), {}});
    }
    return Sim::MakeCompoundShape(MoveTemp(Parts));
}

// From the cooked collision, since a packaged game's render data may be on the GPU alone.
Sim::FTriangleSoup ReadComplexCollision(UBodySetup& Setup) {
    Sim::FTriangleSoup Soup;
    Setup.CreatePhysicsMeshes();
    for (const auto& Mesh : Setup.TriMeshGeometries) {
        if (!Mesh.IsValid()) continue;
        const uint32 First = static_cast<uint32>(Soup.Points.size());
        const auto& Particles = Mesh->Particles();
        for (int32 Index = 0; Index < static_cast<int32>(Particles.Size()); ++Index) {
            const auto& Point = Particles.GetX(Index);
            Soup.Points.push_back({Point[0], Point[1], Point[2]});
        }
        const auto AddTriangles = [&](const auto& Triangles) {
            for (const auto& Triangle : Triangles) {
                for (int32 Corner = 0; Corner < 3; ++Corner) {
                    Soup.Indices.push_back(First + static_cast<uint32>(Triangle[Corner]));
                }
            }
        };
        if (Mesh->Elements().RequiresLargeIndices()) {
            AddTriangles(Mesh->Elements().GetLargeIndexBuffer());
        } else {
            AddTriangles(Mesh->Elements().GetSmallIndexBuffer());
        }
    }
    return Soup;
}

Sim::FSharedShape ReadBodySetup(UBodySetup& Setup, EDolmenShapeKind Kind) {
    if (Kind == EDolmenShapeKind::SimpleCollision) return ReadSimpleCollision(Setup.AggGeom);
    const Sim::FTriangleSoup Soup = ReadComplexCollision(Setup);
    if (Soup.Indices.empty()) return {};
    if (Kind == EDolmenShapeKind::ConvexHull) return Sim::MakeHullShape(Soup.Points);
    return Sim::MakeMeshShape(Soup, Setup.bDoubleSidedGeometry != 0);
}

} // namespace

template <typename TMake>
Sim::FSharedShape FDolmenShapeCache::FindOrMake(const FShapeKey& Key, TMake&& Make) {
    const auto Found = Shapes.find(Key);
    if (Found != Shapes.end()) return Found->second;
    // Queries of ever new sizes would fill it.
    if (Shapes.size() >= SizeToTrimAt) Trim();
    return Shapes[Key] = Make();
}

Sim::FSharedShape FDolmenShapeCache::Get(const FDolmenShape& Shape, bool bMustBeSolid) {
    const Sim::FVec Extent = DolmenConvert::ToSim(Shape.BoxExtent);
    const double Radius = Shape.Radius, HalfHeight = Shape.HalfHeight;
    // NaN cannot be a key.
    if (!FMath::IsFinite(Sim::Norm(Extent) + Radius + HalfHeight)) {
        UE_LOG(LogDolmen, Warning, TEXT("A shape's size is not finite."));
        return {};
    }
    const FShapeKey Round(Shape.Kind, FObjectKey(), Radius, HalfHeight, 0.0);
    switch (Shape.Kind) {
    case EDolmenShapeKind::Box:
        return FindOrMake(FShapeKey(Shape.Kind, FObjectKey(), Extent.X, Extent.Y, Extent.Z),
                          [&] { return Sim::MakeBoxShape(Extent); });
    case EDolmenShapeKind::Sphere: return FindOrMake(Round, [&] { return Sim::MakeSphereShape(Radius); });
    case EDolmenShapeKind::Capsule: return FindOrMake(Round, [&] { return Sim::MakeCapsuleShape(Radius, HalfHeight); });
    case EDolmenShapeKind::Cylinder:
        return FindOrMake(Round, [&] { return Sim::MakeCylinderShape(Radius, HalfHeight); });
    case EDolmenShapeKind::Cone: return FindOrMake(Round, [&] { return Sim::MakeConeShape(Radius, HalfHeight); });
    default: break;
    }
    UBodySetup* Setup = Shape.StaticMesh ? Shape.StaticMesh->GetBodySetup() : nullptr;
    return Setup ? GetFromSetup(*Setup, Shape.Kind, bMustBeSolid) : Sim::FSharedShape();
}

Sim::FSharedShape FDolmenShapeCache::Get(UBodySetup& Setup, bool bMustBeSolid) {
    const bool bIsComplex = Setup.GetCollisionTraceFlag() == CTF_UseComplexAsSimple;
    return GetFromSetup(Setup, bIsComplex ? EDolmenShapeKind::ComplexCollision : EDolmenShapeKind::SimpleCollision,
                        bMustBeSolid);
}

Sim::FSharedShape FDolmenShapeCache::GetFromSetup(UBodySetup& Setup, EDolmenShapeKind Kind, bool bMustBeSolid) {
    if (bMustBeSolid && Kind == EDolmenShapeKind::ComplexCollision) Kind = EDolmenShapeKind::ConvexHull;
    // A shape component, a spline mesh or a procedural mesh changes its own setup in place.
    const bool bIsAsset = Cast<UStaticMesh>(Setup.GetOuter()) || Cast<UPhysicsAsset>(Setup.GetOuter());
    if (!bIsAsset) return ReadBodySetup(Setup, Kind);
    return FindOrMake(FShapeKey(Kind, FObjectKey(&Setup), 0.0, 0.0, 0.0), [&] { return ReadBodySetup(Setup, Kind); });
}

Sim::FSharedShape FDolmenShapeCache::MakeLandscape(const ULandscapeHeightfieldCollisionComponent& Landscape,
                                                   FDolmenMaterials& Materials) {
    if (!Landscape.HeightfieldRef.IsValid() || !Landscape.HeightfieldRef->HeightfieldGeometry.IsValid()) return {};
    if (Landscape.GetComponentTransform().GetScale3D().GetMin() < 0.0) {
        UE_LOG(LogDolmen, Warning, TEXT("%s is a mirrored landscape, and is left out."), *Landscape.GetPathName());
        return {};
    }
    TArray<uint16> Numbers;
    for (UPhysicalMaterial* Material : Landscape.CookedPhysicalMaterials) Numbers.Add(Materials.NumberOf(Material));

    const Chaos::FHeightField& Field = *Landscape.HeightfieldRef->HeightfieldGeometry;
    const int32 Side = Field.GetNumCols();
    Sim::FLandscapeTile Tile;
    Tile.Size = static_cast<uint32>(Side);
    Tile.Spacing = Landscape.CollisionScale;
    for (int32 Y = 0; Y < Field.GetNumRows(); ++Y) {
        for (int32 X = 0; X < Side; ++X) {
            Tile.Heights.push_back(static_cast<float>(Field.GetHeight(X, Y)) * LANDSCAPE_ZSCALE);
            if (X + 1 == Side || Y + 1 == Field.GetNumRows()) continue;
            const int32 Layer = Field.GetMaterialIndex(X, Y);
            const uint16 Number = Numbers.IsValidIndex(Layer) ? Numbers[Layer] : uint16{DOLMEN_NO_MATERIAL};
            Tile.Materials.push_back(Field.IsHole(X, Y) ? uint16{DOLMEN_HOLE} : Number);
        }
    }
    return Sim::MakeLandscapeShape(Tile);
}

void FDolmenShapeCache::Trim() {
    for (auto It = Shapes.begin(); It != Shapes.end();) {
        It = It->second.Geometry.use_count() > 1 ? std::next(It) : Shapes.erase(It);
    }
    SizeToTrimAt = 2 * Shapes.size() + 64;
}

TArray<FVector> FDolmenShape::MakeOutline() const {
    TArray<FVector> Ends;
    for (const Sim::FVec& End : Sim::TraceOutline(FDolmenShapeCache().Get(*this, false))) {
        Ends.Add(DolmenConvert::ToUnreal(End));
    }
    return Ends;
}
