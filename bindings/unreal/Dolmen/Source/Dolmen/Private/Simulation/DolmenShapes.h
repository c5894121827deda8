// Geometry in centimetres, with z up.
#pragma once

#include "DolmenUnits.h"

#include <memory>
#include <vector>

namespace DolmenSimulation {

/** Copies share one geometry. A shape that the library refused is null, and its log says why. */
struct FSharedShape {
    std::shared_ptr<const DolmenGeometry> Geometry;
    FVec Center;
    /** The geometry's y is the shape's z. */
    bool bIsStoodUp = false;

    explicit operator bool() const { return Geometry != nullptr; }

    /** Where the geometry lies when the shape is scaled along its own axes and put at `Pose`. */
    FPose Place(const FPose& Pose, const FVec& Scale = {1, 1, 1}) const {
        return Pose * FPose{Center * Scale, bIsStoodUp ? YToZ : FTurn{}};
    }

    DolmenVec3 GeometryScale(const FVec& Scale) const {
        return ToSI(bIsStoodUp ? FVec{Scale.X, Scale.Z, Scale.Y} : Scale, 1);
    }
};

struct FShapePart {
    FSharedShape Shape;
    FPose Pose;
};

/** `(B - A) x (C - A)` points outward, as in Chaos. Unreal's render meshes wind the other way. */
struct FTriangleSoup {
    std::vector<FVec> Points;
    std::vector<uint32_t> Indices;
};

/** A square of landscape, with its first height over the origin. */
struct FLandscapeTile {
    /** Heights along each side. */
    uint32_t Size = 0;
    double Spacing = 1;
    /** In rows along x. */
    std::vector<float> Heights;
    /** For each cell: a material's number, `DOLMEN_NO_MATERIAL` or `DOLMEN_HOLE`. It may be empty. */
    std::vector<uint16_t> Materials;
};

FSharedShape MakeBoxShape(const FVec& HalfExtent);
FSharedShape MakeSphereShape(double Radius);
/** The half height includes the cap, as a capsule component's does. */
FSharedShape MakeCapsuleShape(double Radius, double HalfHeight);
/** Two balls whose centres are `Length` apart, and what lies between them. */
FSharedShape MakeTaperedCapsuleShape(double TopRadius, double BottomRadius, double Length);
FSharedShape MakeCylinderShape(double Radius, double HalfHeight);
FSharedShape MakeConeShape(double Radius, double HalfHeight);
FSharedShape MakeHullShape(const std::vector<FVec>& Points);
FSharedShape MakeMeshShape(const FTriangleSoup& Mesh, bool bIsTwoSided);
FSharedShape MakeLandscapeShape(const FLandscapeTile& Tile);
/** Leaves out null parts. With none left it is null. */
FSharedShape MakeCompoundShape(std::vector<FShapePart> Parts);

/** The two ends of each line of a shape's outline. */
std::vector<FVec> TraceOutline(const FSharedShape& Shape);

} // namespace DolmenSimulation
