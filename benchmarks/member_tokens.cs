// Model-written. Lists members as Roslyn sees them, to check the ledger against.
// Reads lines of "PATH<tab>DEFINES", and writes "PATH<tab>LINE<tab>NAME<tab>DIGEST OF TOKENS".
using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding(false);
while (Console.ReadLine()?.Split('\t') is [var path, var defines])
{
    var symbols = defines.Split(';', StringSplitOptions.RemoveEmptyEntries);
    var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: symbols);
    foreach (var member in CSharpSyntaxTree.ParseText(File.ReadAllText(path), options).GetRoot().DescendantNodes().Where(IsMember))
    {
        var tokens = member.DescendantTokens(node => node == member || !IsMember(node)).Select(token => token.Text);
        var digest = Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(string.Join('\0', tokens))));
        var name = string.Join('.', member.AncestorsAndSelf().Reverse().Select(Name).Where(part => part != ""));
        Console.WriteLine($"{path}\t{member.GetLocation().GetLineSpan().StartLinePosition.Line + 1}\t{name}\t{digest}");
    }
}

// A field is a part of its type's declaration.
static bool IsMember(SyntaxNode node) =>
    node is BaseTypeDeclarationSyntax or DelegateDeclarationSyntax or BaseMethodDeclarationSyntax or BasePropertyDeclarationSyntax
    && !node.IsKind(SyntaxKind.ExtensionBlockDeclaration);

static string Name(SyntaxNode node) => string.Concat((node switch
{
    BaseNamespaceDeclarationSyntax space => $"{space.Name}",
    TypeDeclarationSyntax type => $"{type.Identifier}{type.TypeParameterList}",
    BaseTypeDeclarationSyntax type => $"{type.Identifier}",
    DelegateDeclarationSyntax type => $"{type.Identifier}{type.TypeParameterList}",
    MethodDeclarationSyntax method =>
        $"{method.ExplicitInterfaceSpecifier}{method.Identifier}{method.TypeParameterList}{Types(method.ParameterList)}",
    OperatorDeclarationSyntax sign => $"operator{sign.OperatorToken}{Types(sign.ParameterList)}",
    ConversionOperatorDeclarationSyntax cast => $"{cast.ImplicitOrExplicitKeyword}{cast.Type}{Types(cast.ParameterList)}",
    BaseMethodDeclarationSyntax other => $"{other.Kind()}{other.Modifiers.Any(SyntaxKind.StaticKeyword)}{Types(other.ParameterList)}",
    PropertyDeclarationSyntax property => $"{property.ExplicitInterfaceSpecifier}{property.Identifier}",
    IndexerDeclarationSyntax indexer => $"{indexer.ExplicitInterfaceSpecifier}this{Types(indexer.ParameterList)}",
    EventDeclarationSyntax signal => $"{signal.ExplicitInterfaceSpecifier}{signal.Identifier}",
    _ => "",
}).Where(letter => !char.IsWhiteSpace(letter)));

static string Types(BaseParameterListSyntax list) =>
    $"({string.Join(',', list.Parameters.Select(parameter => $"{parameter.Modifiers}{parameter.Type}"))})";
