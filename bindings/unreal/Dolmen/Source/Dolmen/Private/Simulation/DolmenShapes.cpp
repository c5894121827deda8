#include "DolmenShapes.h"

#include "DolmenLists.h"

#include <algorithm>

namespace DolmenSimulation {
namespace {

template <typename TCreate, typename... TArguments>
FSharedShape CreateShape(TCreate Create, TArguments... Arguments) {
    FSharedShape Shape;
    DolmenGeometry Geometry = {};
    if (Create(Arguments..., &Geometry) == DOLMEN_OK) {
        Shape.Geometry.reset(new DolmenGeometry(Geometry), [](const DolmenGeometry* Owned) {
            dolmen_geometry_release(*Owned);
            delete Owned;
        });
    }
    return Shape;
}

template <typename TCreate>
FSharedShape CreateUprightShape(TCreate Create, double Radius, double HalfLength) {
    FSharedShape Shape = CreateShape(Create, ToSI(Radius, Unit::Length), ToSI(HalfLength, Unit::Length));
    Shape.bIsStoodUp = true;
    return Shape;
}

std::vector<DolmenVec3> PointsInMetres(const std::vector<FVec>& Points) {
    std::vector<DolmenVec3> Metres;
    Metres.reserve(Points.size());
    for (const FVec& Point : Points) Metres.push_back(ToSI(Point, Unit::Length));
    return Metres;
}

template <typename TItem>
std::vector<TItem> ReverseRows(const std::vector<TItem>& Items, size_t Width) {
    std::vector<TItem> Reversed;
    Reversed.reserve(Items.size());
    for (size_t End = Items.size(); End >= Width; End -= Width) {
        Reversed.insert(Reversed.end(), Items.data() + (End - Width), Items.data() + End);
    }
    return Reversed;
}

} // namespace

FSharedShape MakeBoxShape(const FVec& HalfExtent) {
    const DolmenVec3 Half = ToSI(HalfExtent, Unit::Length);
    return CreateShape(dolmen_geometry_create_box, Half.x, Half.y, Half.z);
}

FSharedShape MakeSphereShape(double Radius) {
    return CreateShape(dolmen_geometry_create_sphere, ToSI(Radius, Unit::Length));
}

FSharedShape MakeCapsuleShape(double Radius, double HalfHeight) {
    return CreateUprightShape(dolmen_geometry_create_capsule, Radius, std::max(HalfHeight - Radius, 0.0));
}

FSharedShape MakeTaperedCapsuleShape(double TopRadius, double BottomRadius, double Length) {
    // The library refuses a ball that holds the other, and rounding must not bring that about.
    if (Length <= std::abs(TopRadius - BottomRadius) + 0.01) {
        FSharedShape Ball = MakeSphereShape(std::max(TopRadius, BottomRadius));
        Ball.Center.Z = std::copysign(Length / 2, TopRadius - BottomRadius);
        return Ball;
    }
    FSharedShape Shape = CreateShape(dolmen_geometry_create_tapered_capsule, ToSI(BottomRadius, Unit::Length),
                                     ToSI(TopRadius, Unit::Length), ToSI(Length / 2, Unit::Length));
    Shape.bIsStoodUp = true;
    return Shape;
}

FSharedShape MakeCylinderShape(double Radius, double HalfHeight) {
    return CreateUprightShape(dolmen_geometry_create_cylinder, Radius, HalfHeight);
}

FSharedShape MakeConeShape(double Radius, double HalfHeight) {
    return CreateUprightShape(dolmen_geometry_create_cone, Radius, HalfHeight);
}

FSharedShape MakeHullShape(const std::vector<FVec>& Points) {
    const std::vector<DolmenVec3> Metres = PointsInMetres(Points);
    return CreateShape(dolmen_geometry_create_hull, Metres.data(), static_cast<uint32_t>(Metres.size()));
}

FSharedShape MakeMeshShape(const FTriangleSoup& Mesh, bool bIsTwoSided) {
    const std::vector<DolmenVec3> Metres = PointsInMetres(Mesh.Points);
    return CreateShape(dolmen_geometry_create_mesh, Metres.data(), static_cast<uint32_t>(Metres.size()),
                       Mesh.Indices.data(), static_cast<uint32_t>(Mesh.Indices.size() / 3),
                       static_cast<uint32_t>(bIsTwoSided ? DOLMEN_MESH_TWO_SIDED : 0));
}

FSharedShape MakeLandscapeShape(const FLandscapeTile& Tile) {
    const size_t Side = Tile.Size;
    const bool bHasMaterials = !Tile.Materials.empty();
    if (Side < 2 || Tile.Heights.size() != Side * Side) return {};
    if (bHasMaterials && Tile.Materials.size() != (Side - 1) * (Side - 1)) return {};

    // Standing up turns the library's z onto -y, so the rows go in backward. Each cell is then cut along the same
    // diagonal as a landscape's.
    std::vector<float> Heights = ReverseRows(Tile.Heights, Side);
    for (float& Height : Heights) Height = ToSI(Height, Unit::Length);
    const std::vector<uint16_t> Materials = ReverseRows(Tile.Materials, Side - 1);
    const float Spacing = ToSI(Tile.Spacing, Unit::Length);
    FSharedShape Shape = CreateShape(dolmen_geometry_create_heightfield, Heights.data(), Tile.Size, Tile.Size,
                                     bHasMaterials ? Materials.data() : nullptr, Spacing, Spacing);
    Shape.Center = {0, (Tile.Size - 1) * Tile.Spacing, 0};
    Shape.bIsStoodUp = true;
    return Shape;
}

FSharedShape MakeCompoundShape(std::vector<FShapePart> Parts) {
    Parts.erase(std::remove_if(Parts.begin(), Parts.end(), [](const FShapePart& Part) { return !Part.Shape; }),
                Parts.end());
    if (Parts.empty()) return {};
    // Most meshes have one upright part, and it collides faster alone. A turned one must be able to shear.
    if (Parts.size() == 1 && AngleBetween(Parts[0].Pose.Rotation, {}) == 0) {
        FSharedShape Shape = Parts[0].Shape;
        Shape.Center = Shape.Center + Parts[0].Pose.Location;
        return Shape;
    }
    std::vector<DolmenCompoundChild> Children;
    for (const FShapePart& Part : Parts) {
        Children.push_back({*Part.Shape.Geometry, ToFrame(Part.Shape.Place(Part.Pose)), DOLMEN_NO_MATERIAL});
    }
    return CreateShape(dolmen_geometry_create_compound, Children.data(), static_cast<uint32_t>(Children.size()));
}

std::vector<FVec> TraceOutline(const FSharedShape& Shape) {
    std::vector<FVec> Ends;
    if (!Shape) return Ends;
    std::vector<DolmenDrawTriangle> Triangles;
    ReadList(Triangles, [&](auto* Items, auto... Counts) {
        return dolmen_geometry_draw_triangles(*Shape.Geometry, Items, Counts...);
    });
    const FPose Frame = Shape.Place({});
    for (const DolmenDrawTriangle& Triangle : Triangles) {
        for (uint32_t Side = 0; Side < 3; ++Side) {
            if ((Triangle.outline >> Side & 1) == 0) continue;
            for (const uint32_t Corner : {Side, (Side + 1) % 3}) {
                Ends.push_back(Frame.Location + Frame.Rotation * FromSI(Triangle.corners[Corner], Unit::Length));
            }
        }
    }
    return Ends;
}

} // namespace DolmenSimulation
