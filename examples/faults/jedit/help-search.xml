<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="2b4fa229" kind="exception" delay-ms="0">
    <Message>java.lang.NullPointerException: Cannot invoke "String.startsWith(String)" because "path" is null</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>button</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>the button</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>toolbar/button:jEdit_Help_(F_)</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "jEdit Help (F1)"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>jEdit_Help</Window>
    <Component>tab:Search</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>tab "Search"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>jEdit_Help</Window>
    <Component>Search/textbox:Search_for</Component>
    <Action>key:enter</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>textbox "Search for:"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>jEdit_Help</Window>
    <Component>Search/list/listitem</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>listitem "No results"</Value></Property>
      <Property><Name>Item</Name><Value>No results</Value></Property>
      <Property><Name>ItemIndex</Name><Value>0</Value></Property>
    </Attributes>
  </Step>
</Testcase>
